<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="vendor/autoload.php" cacheResult="false" failOnWarning="true" failOnRisky="true" failOnNotice="true">
    <testsuite name="applications">
        <directory>.</directory>
        <exclude>vendor</exclude>
    </testsuite>
</phpunit>
