# What could not be read, or was not looked at, is not taken for absent.
. "$(dirname "$0")/lib.sh"
# The released file has a trailing comma
rec '"long"' , > order.avsc; ci; rec '"string"' > order.avsc
run 1 check --git main
# The old folder lacks a shared type
fresh; mkdir old new; uses=',{"name":"to","type":"Address"}'
echo '{"type":"record","name":"Address","fields":[]}' > new/address.avsc
rec '"long"' "$uses" > old/order.avsc; rec '"string"' "$uses" > new/order.avsc
run 1 check new --against old
# Both sides get their shared type from one --ref, which may have changed
run 1 check old/order.avsc --against old/order.avsc --ref new/address.avsc
# A hidden folder
fresh; mkdir -p old/.v new/.v; echo '"int"' | tee old/a.avsc > new/a.avsc
rec '"long"' > old/.v/order.avsc; rec '"string"' > new/.v/order.avsc
run 1 check new --against old
# One of two IDL records gets another name and another type
echo 'protocol P { record Order { long id; } record Refund { long id; } }' > old.avdl
echo 'protocol P { @aliases(["Order"]) record Purchase { string id; } record Refund { long id; } }' > new.avdl
run 1 check new.avdl --against old.avdl
# The mode in a saved history is weaker than the one in the settings
fresh; echo 'mode = "FULL"' > avrovet.toml; rec '"string"' > order.avsc
printf '{"compatibilityLevel":"NONE","versions":[{"version":1,"schema":%s}]}' "$(rec '"long"')" > history.json
run 1 check order.avsc --history history.json
# Version folders, whose files the settings name as two subjects
fresh; mkdir v1 v2; echo 'subject = "{folder}-{stem}"' > avrovet.toml
rec '"long"' > v1/Order.avsc; ci; rec '"string"' > v2/Order.avsc
run 1 check --git main
# A versions pattern that matches nothing
printf 'subject = "{folder}-{stem}"\nversions = ["schemas/v{version}/{subject}.avsc"]\n' > avrovet.toml
run 1 check --git main
# Two files define one enum, and only one gains a symbol. Maven keeps one class for both
fresh; with() { printf '{"type":"record","name":"%s","fields":[{"name":"via","type":{"type":"enum","name":"Via","symbols":[%s]}}]}' "$1" "$2"; }
with Mail '"A"' > mail.avsc; with Sms '"A"' > sms.avsc; ci; with Mail '"A","B"' > mail.avsc
run 1 check --git main
