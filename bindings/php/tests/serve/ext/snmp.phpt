--TEST--
How SNMP prints values is each request's own choice, and starts as at boot
--EXTENSIONS--
snmp
--ENV--
MIBS=
--FILE--
<?php
require __DIR__ . '/../server.inc';

function formats(): string
{
    $session = new SNMP(SNMP::VERSION_1, '127.0.0.1', 'public');
    return json_encode([$session->valueretrieval, $session->quick_print, $session->enum_print, $session->oid_output_format]);
}
snmp_set_oid_output_format(SNMP_OID_OUTPUT_FULL);
together(
    setter: function () {
        snmp_set_valueretrieval(SNMP_VALUE_PLAIN);
        snmp_set_quick_print(true);
        snmp_set_enum_print(true);
        snmp_set_oid_output_format(SNMP_OID_OUTPUT_NUMERIC);
        Fiber::suspend();
        echo formats();
    },
    other: fn () => print formats(),
);
echo formats(), "\n";
?>
--EXPECTF--
%Asetter: 200 [] [1,true,true,4]
other: 200 [] [0,false,false,3]
[0,false,false,3]
