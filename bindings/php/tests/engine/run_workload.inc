<?php

function_exists('workload') || require __DIR__ . '/workload.inc';
echo workload(), " checks\n";
