# A baseline does not excuse a break that is made again against a later version.
. "$(dirname "$0")/lib.sh"
dec() { rec "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":9,\"scale\":$1}"; }
echo 'versions = ["{subject}-v{version}.avsc"]' > avrovet.toml
dec 2 > order-v1.avsc; dec 4 > order-v2.avsc
avrovet audit --write-baseline b.json >/dev/null 2>&1; echo 'baseline = "b.json"' >> avrovet.toml
dec 2 > order-v3.avsc; ci
dec 4 > order-v4.avsc   # a new break, against v3
run 1 check
run 1 audit --git main
run 1 check --git main
