/** A zone of rail.test with every form that master files take. */
export const ZONE_SAMPLE = String.raw`; <<>> DiG 9.18 <<>> rail.test AXFR
$TTL 1h30m
@ IN SOA ns hostmaster (
    2026010101 ; serial (by date
    1d 2h 4w 1h )
  IN NS ns
  MX 10 mail.other.test.
ns 300 IN A 127.0.0.1
	IN 5M aaaa ::1
_AgentRoot TXT "v=ar1 a;b (c)" "say \"hi\"\\" bare\ word \065\255 "" "café" ; "a note
_agentroot.rail.test. 5400 in txt ( "second"
    ( "third" ) )
forgot.rail.test 1w2d CNAME rail.test
*.wild CNAME @
a\.b\032c TXT x
caf\195\169 TXT y
café TXT "y"
3600 TXT number
in TXT class
txt TXT(type)
_443._tcp TLSA 3 1 1 ( 00112233445566778899AABBCCDDEEFF
    00112233445566778899aabbccddeeff )
old DNAME other.test.
generic CLASS1 TYPE16 \# 3 02 6869
private TYPE65280 \# 0
web HTTPS 1 . alpn="h2,h3"
geo IN GPOS 1 2 3
$origin _tcp.rail.test.
_ossa-agent SRV 10 5 443 Agents.Rail.Test.
            SRV 20 0 8443 near
$ORIGIN deep
@ SRV 0 0 0 .
`;
