"""`avrovet lsp` with the client of pygls, which pytest-lsp also holds to the protocol."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

pytestmark = pytest.mark.asyncio

SERVER = [str(Path(sys.executable).with_name("avrovet")), "lsp"]
MONEY = """{"type": "record", "name": "Money", "namespace": "shop", "doc": "An amount.", "fields": [
  {"name": "units", "type": "long"}
]}
"""
ORDER = """{"type": "record", "name": "Order", "namespace": "shop", "fields": [
  {"name": "user_id", "type": "string"},
  {"name": "total", "type": "Money"}
]}
"""
SHOP = """@namespace("shop") protocol Shop {
  import schema "money.avsc";
  record Refund { Money amount; }
  Money balance();
}
"""


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.version = client, folder, 0

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=self.folder, check=True, capture_output=True)

    async def start(self, encoding="utf-16", **settings):
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        parameters = types.InitializeParams(
            types.ClientCapabilities(general=general), initialization_options=settings
        )
        return await self.client.initialize_session(parameters)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def open(self, name, text=None):
        text = (self.folder / name).read_text() if text is None else text
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri(name), "avro", 0, text))
        )
        return await self.shown(name)

    async def edit(self, name, text, range=None):
        self.version += 1
        change = (
            types.TextDocumentContentChangePartial(range, text)
            if range
            else types.TextDocumentContentChangeWholeDocument(text)
        )
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.shown(name)

    async def outline(self, name):
        return await self.client.text_document_document_symbol_async(
            types.DocumentSymbolParams(self.document(name))
        )

    async def shown(self, name):
        # The server publishes for an edit before it answers the next request.
        await self.outline(name)
        return list(self.client.diagnostics.get(self.uri(name), []))

    async def until(self, name, wanted):
        async def wait():
            while errors(self.client.diagnostics.get(self.uri(name), [])) != wanted:
                await asyncio.sleep(0.01)

        await asyncio.wait_for(wait(), 60)

    async def fixes(self, name, diagnostic):
        parameters = types.CodeActionParams(
            self.document(name), diagnostic.range, types.CodeActionContext([diagnostic])
        )
        return await self.client.text_document_code_action_async(parameters)

    async def completions(self, name, before):
        await self.edit(name, before)
        lines = before.split("\n")
        parameters = types.CompletionParams(
            self.document(name), types.Position(len(lines) - 1, len(lines[-1]))
        )
        return {item.label for item in await self.client.text_document_completion_async(parameters)}


def errors(diagnostics):
    return [found.code for found in diagnostics if found.severity == types.DiagnosticSeverity.Error]


@pytest_lsp.fixture(config=ClientServerConfig(server_command=SERVER))
async def client(lsp_client: LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    editor = Editor(client, tmp_path / "схемы 1")
    editor.folder.mkdir()
    for name, text in {"money.avsc": MONEY, "order.avsc": ORDER, "shop.avdl": SHOP}.items():
        (editor.folder / name).write_text(text)
    editor.git("init", "--initial-branch", "main")
    editor.git("add", "--all")
    editor.git("commit", "--message", "Release")
    editor.git("switch", "--create", "work")
    return editor


async def test_an_unsaved_break_shows_and_its_quick_fix_clears_it(editor):
    await editor.start()
    assert errors(await editor.open("order.avsc")) == []
    shown = await editor.edit("order.avsc", ORDER.replace("user_id", "userId"))
    assert errors(shown) == ["missing-default"]
    [fix] = await editor.fixes("order.avsc", shown[0])
    assert fix.is_preferred
    [edit] = fix.edit.changes[editor.uri("order.avsc")]
    assert errors(await editor.edit("order.avsc", edit.new_text, edit.range)) == []


async def test_a_guess_is_marked(editor):
    await editor.start()
    shown = await editor.open("order.avsc", ORDER.replace("user_id", "user_ids"))
    [fix] = await editor.fixes("order.avsc", shown[0])
    assert "a guess" in fix.title
    assert not fix.is_preferred


@pytest.mark.parametrize(("settings", "expected"), [({}, ["type-mismatch"]), ({"baseline": "HEAD"}, [])])
async def test_the_baseline_is_the_merge_base_unless_it_is_set(editor, settings, expected):
    (editor.folder / "order.avsc").write_text(ORDER.replace("string", "int"))
    editor.git("commit", "--all", "--message", "Break")
    await editor.start(**settings)
    assert errors(await editor.open("order.avsc")) == expected


async def test_editing_a_shared_type_updates_its_users(editor):
    await editor.start()
    await editor.open("money.avsc")
    await editor.edit("money.avsc", MONEY.replace("long", "int"))
    await editor.until("order.avsc", ["type-mismatch"])
    await editor.edit("money.avsc", MONEY)
    await editor.until("order.avsc", [])


async def test_a_subject_that_leaves_its_file_is_reported(editor):
    both = SHOP.replace("Money balance", "record Note { int id; }\n  Money balance")
    (editor.folder / "shop.avdl").write_text(both)
    editor.git("commit", "--all", "--message", "Add notes")
    await editor.start(baseline="HEAD")
    await editor.open("shop.avdl")
    assert errors(await editor.edit("shop.avdl", both.replace("Money balance();", ""))) == ["missing-message"]
    for text in (SHOP, SHOP + " "):
        assert "schema-removed" in [found.code for found in await editor.edit("shop.avdl", text)]
    assert "schema-removed" not in [found.code for found in await editor.edit("shop.avdl", both)]


async def test_a_file_that_is_left_out_says_so_and_lends_no_type(editor):
    (editor.folder / "avrovet.toml").write_text('exclude = ["draft.avsc"]')
    (editor.folder / ".gitignore").write_text("built.avsc")
    for name in ("draft.avsc", "built.avsc"):
        (editor.folder / name).write_text(MONEY.replace("units", "cents"))
    await editor.start()
    assert any("not checked" in found.message for found in await editor.open("draft.avsc"))
    await editor.open("built.avsc")
    assert errors(await editor.open("order.avsc")) == []


async def test_a_missing_type_is_looked_for_in_the_whole_repository(editor):
    (editor.folder / "service").mkdir()
    (editor.folder / "service/avrovet.toml").write_text("")
    editor.git("mv", "order.avsc", "service")
    editor.git("commit", "--message", "Move")
    await editor.start(baseline="HEAD")
    assert errors(await editor.open("service/order.avsc")) == []
    await editor.open("money.avsc", MONEY.replace("long", "int"))
    await editor.until("service/order.avsc", ["type-mismatch"])


async def test_half_a_surrogate_pair_is_one_character(editor):
    await editor.start()
    before = '{"doc": "\ud83d \\\\ud83d", "type": "array", "items": '
    [found] = await editor.open("new.avsc", before + '"strng"}')
    assert found.range.start.character == len(before)


async def test_the_settings_count_and_broken_ones_are_named(editor):
    settings = editor.folder / "avrovet.toml"
    settings.write_text('mode = "NONE"')
    await editor.start()
    broken = ORDER.replace("string", "int")
    assert errors(await editor.open("order.avsc", broken)) == []
    settings.write_text("mode = ")
    shown = await editor.edit("order.avsc", broken)
    assert any("avrovet.toml:1:" in found.message for found in shown)


@pytest.mark.parametrize(
    ("encoding", "codec", "unit"),
    [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)],
)
async def test_positions_are_in_the_clients_encoding(editor, encoding, codec, unit):
    assert (await editor.start(encoding)).capabilities.position_encoding == encoding
    before = '{"doc": "😀 заказ 注文", "type": "array", "items": '
    [found] = await editor.open("new.avsc", "\r\n" + before + '"strng"}')
    assert (found.range.start.line, found.range.start.character) == (1, len(before.encode(codec)) // unit)
    assert await editor.edit("new.avsc", '"string"', found.range) == []


@pytest.mark.parametrize(("name", "text"), [("order.avsc", ORDER), ("shop.avdl", SHOP)])
async def test_half_typed_text_gives_a_diagnostic(editor, name, text):
    await editor.start()
    await editor.open(name)
    for length in range(1, len(text) - 2, 3):
        assert errors(await editor.edit(name, text[:length])), text[:length]
    assert errors(await editor.edit(name, text)) == []


async def test_a_file_outside_git_is_validated_and_said_to_be_unchecked(editor):
    await editor.start()
    editor.folder = editor.folder.with_name("loose")
    editor.folder.mkdir()
    [found] = await editor.open("a.avsc", '"int"')
    assert "not checked against a released version" in found.message
    assert errors(await editor.edit("a.avsc", '"itn"'))


async def test_definitions_references_and_hover_cross_files(editor):
    await editor.start()
    await editor.open("order.avsc")
    place = {"text_document": editor.document("order.avsc"), "position": types.Position(2, 31)}
    found = await editor.client.text_document_definition_async(types.DefinitionParams(**place))
    assert (found.uri, found.range.start) == (editor.uri("money.avsc"), types.Position(0, 27))
    uses = await editor.client.text_document_references_async(
        types.ReferenceParams(types.ReferenceContext(False), **place)
    )
    expected = [("order.avsc", 2), ("shop.avdl", 2), ("shop.avdl", 3)]
    assert [(use.uri, use.range.start.line) for use in uses] == [
        (editor.uri(name), line) for name, line in expected
    ]
    hover = await editor.client.text_document_hover_async(types.HoverParams(**place))
    assert "shop.Money" in hover.contents.value
    assert "An amount." in hover.contents.value


async def test_hover_on_a_field_says_who_reads_it(editor):
    declared = '[[consumer]]\nname = "billing"\nsubject = "order"\nuses = ["Order.total"]\n'
    (editor.folder / "avrovet.toml").write_text(declared)
    await editor.start()
    await editor.open("order.avsc")

    async def said(line):
        place = types.HoverParams(editor.document("order.avsc"), types.Position(line, 13))
        return (await editor.client.text_document_hover_async(place)).contents.value

    assert "billing" in await said(2)


async def test_renaming_a_field_adds_its_alias(editor):
    await editor.start()
    await editor.open("order.avsc")
    renamed = await editor.client.text_document_rename_async(
        types.RenameParams(editor.document("order.avsc"), types.Position(1, 13), "buyer")
    )
    lines = ORDER.split("\n")
    edits = sorted(renamed.changes[editor.uri("order.avsc")], key=lambda edit: -edit.range.start.character)
    for edit in edits:
        lines[1] = (
            lines[1][: edit.range.start.character] + edit.new_text + lines[1][edit.range.end.character :]
        )
    assert lines[1] == '  {"name": "buyer", "type": "string", "aliases": ["user_id"]},'
    assert errors(await editor.edit("order.avsc", "\n".join(lines))) == []


async def test_a_blocker_without_a_fix_offers_the_first_step_of_its_plan(editor):
    await editor.start()
    [blocker, *_] = await editor.open("order.avsc", ORDER.replace('"string"', '"long"'))
    [action] = await editor.fixes("order.avsc", blocker)
    [edit] = action.edit.changes[editor.uri("order.avsc")]
    assert "step 1 of 3" in action.title
    assert '{"name": "user_id_old", "type": "string", "aliases": ["user_id"]}' in edit.new_text
    assert errors(await editor.edit("order.avsc", edit.new_text, edit.range)) == []


async def test_the_outline_has_types_and_their_fields(editor):
    await editor.start()
    await editor.open("order.avsc")
    [order] = await editor.outline("order.avsc")
    assert "Order" in order.name
    assert [field.name for field in order.children] == ["user_id", "total"]


async def test_completion_knows_type_names_keys_and_logical_types(editor):
    await editor.start()
    await editor.open("order.avsc")
    await editor.open("shop.avdl")
    field = '{"type": "record", "name": "Order", "fields": [{"name": "a", "'
    assert await editor.completions("order.avsc", field) == {"type", "default", "doc", "aliases", "order"}
    assert {"shop.Money", "long"} <= await editor.completions("order.avsc", field + 'type": "')
    assert "timestamp-micros" in await editor.completions("order.avsc", '{"type": "long", "logicalType": "ti')
    assert {"shop.Money", "decimal"} <= await editor.completions("shop.avdl", SHOP.split("Money amount")[0])
