# Without --git, fix goes by the versions setting, and edits no released file.
. "$(dirname "$0")/lib.sh"
echo 'versions = ["{subject}-v{version}.avsc"]' > avrovet.toml
rec '"long"' > order-v1.avsc; rec '"string"' > order-v2.avsc
run 1 check .
run 1 fix .
rm order-v2.avsc; rec '"long"' ',{"name":"n","type":"int","default":"5"}' > order-v1.avsc; ci
cp order-v1.avsc order-v2.avsc
run 0 fix . --write
expect "changes to order-v1.avsc" "" "$(git status --short order-v1.avsc)"
run 0 check --git main
