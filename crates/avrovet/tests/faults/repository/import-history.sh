# The history has the commits that change only an imported file with another extension.
. "$(dirname "$0")/lib.sh"
rec '"long"' > order.json
echo 'protocol P { import schema "order.json"; record Event { Order o; } }' > event.avdl; ci
rec '"string"' > order.json; ci
run 1 audit --git main
expect log "2 versions" "$(avrovet log event.avdl --git main | grep -o "2 versions")"
echo 'protocol P { import schema "order.json"; record Event { Order o; int n = 0; } }' > event.avdl
run 1 check --git main --mode BACKWARD_TRANSITIVE
# The same through refs, and through a link
fresh
echo 'refs = ["order.json"]' > avrovet.toml; echo '{"type":"array","items":"Order"}' > batch.avsc
rec '"long"' > order.json; ci; rec '"string"' > order.json; ci
run 1 audit --git main
git rm -q avrovet.toml batch.avsc; ln -s order.json order.avsc; ci; rec '"int"' > order.json; ci
run 1 audit --git main
