import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Rule } from "../engine/protocol";
import { useJob } from "../engine/useJob";
import { Badge, Prose } from "../parts/display";
import { MODES } from "../parts/options";

type Entries = [term: string, text: string][];

const DIRECTIONS: Entries = [
  ["Backward", "The new schema reads data written with the old one. Upgrade consumers first."],
  ["Forward", "The old schema reads data written with the new one. Producers may go first."],
];

const VIEWS: Entries = [
  [
    "Compatibility",
    "Whether a new schema may be released after its history, with a record that shows each break.",
  ],
  [
    "Diff",
    "What changed between two schemas, and who must upgrade first. It does not say whether the change is allowed.",
  ],
  ["Validate", "Every fault in one schema, and which toolchains refuse it."],
  [
    "Folder",
    "A whole project, under its `avrovet.toml`. With an old folder, each subject is checked against its released self.",
  ],
  ["Data", "Bytes to JSON and back, and what a consumer with another schema gets."],
];

const IMPACTS: Entries = [
  ["Breaking", "The registry's rules fail in at least one direction."],
  [
    "Unsafe",
    "The registry passes it, but a consumer throws, loses a value, or reads one with another meaning.",
  ],
  ["Code", "The data is fine, but generated classes or full names change."],
  ["Safe", "Nobody is affected."],
  [
    "Deployment order",
    "Who must get the new schema first, so that no consumer throws, misreads or loses a value. With `neither`, add new fields beside the old ones.",
  ],
];

const FIXES: Entries = [
  ["Fix", "A safe edit: it keeps the meaning of all data. One button applies all of these."],
  [
    "Guess",
    "It clears the finding too, but is right only if avrovet has guessed what you meant. Read what it says can go wrong.",
  ],
];

const MISTAKES: Entries = [
  [
    "A new nullable field without a default",
    'Being nullable is not enough. Add `"default": null`, with `"null"` first in the union.',
  ],
  [
    '`["null", "string"]` with the default `""`',
    "Avro 1.11 wants the default to fit the first branch, though 1.12 does not. Reorder the branches, or use `null`.",
  ],
  [
    "A rename",
    "Put the old name in `aliases`. That helps only consumers on the new schema; old ones throw, or get their default.",
  ],
  [
    "A new enum symbol",
    "Old consumers throw unless their own copy of the enum has a `default`. Release that first.",
  ],
  [
    "A new scale, or millis to micros",
    "The registry passes it, and consumers read other numbers. Add a new field beside the old one.",
  ],
  [
    "A namespace move",
    "The registry passes it, but an enum or fixed in a union can then fail to read. Add the old full name as an alias.",
  ],
  ["`logicalType` beside a field's name", "Avro ignores it there. It belongs inside the field's `type`."],
];

const UNKNOWNS: Entries = [
  [
    "Your registry",
    "Its real history, mode and settings, or whether it is Confluent's at all. The command's `check --registry` reads them.",
  ],
  ["Your data", "Which versions are still in the topic, and whether any record holds a value that breaks."],
  [
    "Your consumers",
    "Reads are modelled on Java's generic reader. Other libraries, generated classes and your own code can differ.",
  ],
];

const NO_REQUEST = {};

export function HelpView({ topic }: { topic: string }): JSX.Element {
  const rules = useJob("rules", NO_REQUEST).outcome?.answer?.rules;
  useEffect(() => {
    if (rules) document.getElementById(`rule-${topic}`)?.querySelector("summary")?.focus();
  }, [rules, topic]);
  return (
    <>
      <p>
        avrovet answers two questions about a schema change: will the registry accept it, and will consumers
        read it correctly? The verdict is <b>Blocked</b> if any finding is critical or high, even where the
        registry says yes. A <b>gap</b> is something that could not be checked, and it blocks too.
      </p>
      <Terms title="Views" entries={VIEWS} />
      <Terms title="Directions" entries={DIRECTIONS} />
      <Terms title="Modes" entries={Object.values(MODES).map(([name, help]) => [name, help])} />
      <Terms title="Reading a diff" entries={IMPACTS} />
      <Terms title="Fixes" entries={FIXES} />
      <Terms title="Common mistakes" entries={MISTAKES} />
      <Terms title="What a local check cannot know" entries={UNKNOWNS} />
      <h2>Rules</h2>
      {rules?.map((rule) => (
        <RuleText key={rule.id} rule={rule} isOpen={rule.id === topic} />
      ))}
    </>
  );
}

function Terms({ title, entries }: { title: string; entries: Entries }): JSX.Element {
  return (
    <>
      <h2>{title}</h2>
      <dl class="terms">
        {entries.map(([term, text]) => (
          <div key={term}>
            <dt>
              <Prose text={term} />
            </dt>
            <dd>
              <Prose text={text} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function RuleText({ rule, isOpen }: { rule: Rule; isOpen: boolean }): JSX.Element {
  const [text = "", example] = rule.explanation.split(/```(?:jsonc\n)?/);
  return (
    <details class="rule" id={`rule-${rule.id}`} open={isOpen}>
      <summary>
        <Badge word={rule.severity} /> <b>{rule.id}</b> <Prose text={rule.summary} />
      </summary>
      <p>
        <Prose text={text} />
      </p>
      {example && <pre>{example}</pre>}
    </details>
  );
}
