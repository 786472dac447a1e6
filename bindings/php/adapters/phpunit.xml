<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="vendor/autoload.php" cacheResult="false" failOnWarning="true" failOnRisky="true" failOnNotice="true">
    <testsuite name="adapters">
        <directory>tests</directory>
        <exclude>tests/amp2</exclude>
    </testsuite>
    <php>
        <ini name="memory_limit" value="512M"/>
    </php>
</phpunit>
