import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { ConsumerStatus, Finding, NamedConsumer } from "../../engine/protocol";
import { Choice, TextField } from "../../parts/controls";
import { Badge, Card, listed } from "../../parts/display";
import { READERS } from "../../parts/options";
import { asText, BLANK_CONSUMER, consumersOf } from "../../state/consumers";
import type { ViewProps } from "../../state/inputs";

const READER_OR_USUAL: typeof READERS = {
  auto: ["As above", "Each of the consumers that are ticked."],
  ...READERS,
};

export function NamedConsumers({ inputs, update, replace }: ViewProps<"check">): JSX.Element {
  const consumers = consumersOf(inputs.consumers);
  const set = (label: string, all: NamedConsumer[]): void =>
    replace({ consumers: asText(all) }, { label, kind: "edit" });
  return (
    <>
      {consumers.map((consumer, position) => (
        <ConsumerFields
          key={position}
          title={`Consumer ${position + 1}`}
          consumer={consumer}
          onChange={(changes) =>
            update({ consumers: asText(consumers.with(position, { ...consumer, ...changes })) })
          }
          onRemove={() => set("Removed a consumer", consumers.toSpliced(position, 1))}
        />
      ))}
      <p>
        <button
          type="button"
          class="small"
          onClick={() => set("Added a consumer", [...consumers, BLANK_CONSUMER])}
        >
          Add a named consumer
        </button>
      </p>
    </>
  );
}

interface FieldsProps {
  title: string;
  consumer: NamedConsumer;
  onChange: (changes: Partial<NamedConsumer>) => void;
  onRemove: () => void;
}

function ConsumerFields({ title, consumer, onChange, onRemove }: FieldsProps): JSX.Element {
  const id = useId();
  return (
    <fieldset class="consumer stack">
      <legend>{title}</legend>
      <div class="fields">
        <TextField
          label="Name"
          value={consumer.name}
          help="Such as billing."
          onChange={(name) => onChange({ name })}
        />
        <TextField
          label="Owner"
          value={consumer.owner}
          help="Who is to be told."
          onChange={(owner) => onChange({ owner })}
        />
        <Choice
          label="Reads with"
          options={READER_OR_USUAL}
          value={consumer.reader}
          onChange={(reader) => onChange({ reader })}
        />
      </div>
      <div class="field">
        <label for={id}>Its schema</label>
        <textarea
          id={id}
          rows={5}
          spellcheck={false}
          placeholder="Paste the schema that this service reads with."
          value={consumer.schema}
          onInput={(event) => onChange({ schema: event.currentTarget.value })}
        />
      </div>
      <TextField
        label="Uses"
        value={consumer.uses}
        help="Such as Order.total, Order.lines. If it is empty, the service uses every field."
        onChange={(uses) => onChange({ uses })}
      />
      <p>
        <button type="button" class="small" onClick={onRemove}>
          Remove {title.toLowerCase()}
        </button>
      </p>
    </fieldset>
  );
}

export function HarmedConsumers({
  consumers,
  findings,
}: {
  consumers: ConsumerStatus[];
  findings: Finding[];
}): JSX.Element | null {
  if (consumers.length === 0) return null;
  const places = (name: string): string[] => [
    ...new Set(
      findings.filter((finding) => finding.consumers.includes(name)).map(({ path, rule }) => path || rule),
    ),
  ];
  return (
    <Card title="Who is harmed">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="scroll" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Consumer</th>
              <th scope="col">Owner</th>
              <th scope="col">Status</th>
              <th scope="col">At</th>
            </tr>
          </thead>
          <tbody>
            {consumers.map(({ name, owner, status }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{owner}</td>
                <td>
                  <Badge word={status} />
                </td>
                <td>{listed(places(name))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
