<?xml version="1.0" encoding="UTF-8"?>
<phpunit bootstrap="vendor/autoload.php" cacheResult="false" failOnWarning="true" failOnRisky="true" failOnNotice="true">
    <testsuite name="php-server">
        <directory>tests</directory>
    </testsuite>
</phpunit>
