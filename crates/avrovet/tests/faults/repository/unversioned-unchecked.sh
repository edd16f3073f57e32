# Without --git, a file that matches no pattern is a gap, and keeps its lines in a baseline.
. "$(dirname "$0")/lib.sh"
echo 'versions = ["{subject}-v{version}.avsc"]' > avrovet.toml
rec '"long"' > order-v1.avsc; rec '"long"' > order-v2.avsc
echo '{ not JSON' > refund.avsc
run 1 check refund.avsc order-v2.avsc
run 1 audit
expect "what the report is about" '"refund.avsc"' "$(avrovet check --format json | grep -om 1 '"refund.avsc"')"
rec '"long"' | sed s/Order/Refund/ > refund.avsc; ci; rec '"int"' | sed s/Order/Refund/ > refund.avsc; ci
avrovet audit --git main --write-baseline b.json >/dev/null 2>&1
avrovet audit --write-baseline b.json >/dev/null 2>&1
expect "baseline lines for refund" 1 "$(grep -c refund b.json)"
