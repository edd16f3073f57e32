# Each file is governed by its nearest avrovet.toml, in any order of paths.
. "$(dirname "$0")/lib.sh"
mkdir pay drafts
echo 'mode = "FULL"' > pay/avrovet.toml; echo 'mode = "NONE"' > drafts/avrovet.toml
rec '"long"' ',{"name":"x","type":"string"}' > pay/order.avsc; rec '"long"' > drafts/draft.avsc; ci
rec '"long"' > pay/order.avsc
run 1 check pay --git main
run 1 check --git main
rec '"string"' > pay/order.avsc
run 1 check pay drafts --git main
run 1 check drafts pay --git main
