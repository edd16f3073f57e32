import type { JSX } from "preact";
import { headed, joined } from "../../editor/documents";
import { refuseStray } from "../../editor/drop";
import type { Editors } from "../../editor/editors";
import { bound, Pane } from "../../editor/pane";
import type { LogAnswer } from "../../engine/protocol";
import type { Scanning } from "../../engine/useScan";
import { Choice, Choices, TextField } from "../../parts/controls";
import { Basis } from "../../parts/display";
import {
  ALIASES,
  ARRAYS,
  consumersInWords,
  LOGICAL_TYPES,
  MODES_OR_SAVED,
  READERS,
  TARGETS,
} from "../../parts/options";
import { ReferencesPane, ReleasedPane } from "../../parts/references";
import { TypeChoice } from "../../parts/types";
import { BLANK, type Inputs, type ViewProps } from "../../state/inputs";
import { NamedConsumers } from "./consumers";
import { VersionOrder } from "./order";
import { StoredPane } from "./stored";

interface Props extends ViewProps<"check"> {
  editors: Editors;
  scanning: Scanning;
  log: LogAnswer | undefined;
  types: string[];
  /** A few words on what was made of each text. */
  statuses: { history: string; proposal: string };
}

/** Every input of a check. */
export function CheckForm(props: Props): JSX.Element {
  const { inputs, update, replace, editors, scanning, log, types, statuses } = props;
  const text = (key: "history" | "proposal" | "references" | "released"): ReturnType<typeof bound<"check">> =>
    bound<"check">(props, key);
  const choice = (
    key: "mode" | "arrays" | "aliases" | "logicalTypes" | "target" | "readers",
  ): { value: string; onChange: (value: string) => void } => ({
    value: inputs[key],
    onChange: (value: string): void => update({ [key]: value }),
  });
  const isOneSubject = types.length < 2 || types.includes(inputs.typeName);
  return (
    <div class="stack">
      <div class="fields">
        <TextField
          label="Subject"
          value={inputs.subject}
          help={
            !isOneSubject
              ? "Not used while each type is a subject of its own."
              : inputs.subject.trim()
                ? "The name in the registry, for the request."
                : "Without one, the request takes it from $SUBJECT."
          }
          onChange={(subject) => update({ subject })}
        />
        <Choice label="Mode" options={MODES_OR_SAVED} {...choice("mode")} />
      </div>
      <Pane
        {...text("history")}
        label="Released history"
        status={statuses.history}
        hint="Oldest first: one schema, a JSON array, the registry's version objects, or schemas between lines of three dashes."
        placeholder="Paste or drop the released versions. Leave it empty for a first version."
        combine={(files) => (files.length > 1 ? joined(files.map(headed)) : (files[0]?.text ?? ""))}
        editors={editors}
      >
        <VersionOrder
          history={inputs.history}
          numbers={log?.numbers}
          onChange={(history) => replace({ history }, { label: "Moved a version", kind: "edit" })}
        />
      </Pane>
      {(log?.isAmbiguous || inputs.arrays !== "auto") && (
        <Choice label="Read the array as" options={ARRAYS} {...choice("arrays")} />
      )}
      <Pane
        {...text("proposal")}
        label="Proposed schema"
        status={statuses.proposal}
        hint="The version that you mean to register: JSON, IDL or a protocol."
        placeholder="Paste or drop the new schema."
        takeStray={refuseStray}
        editors={editors}
      />
      <TypeChoice
        names={types}
        value={inputs.typeName}
        none={["All types", "Each is checked as a subject of its own."]}
        onChange={(typeName) => update({ typeName })}
      />
      <div class="fields">
        <Choice label="Aliases" options={ALIASES} {...choice("aliases")} />
        <Choice label="Logical types" options={LOGICAL_TYPES} {...choice("logicalTypes")} />
        <Choice label="Target" options={TARGETS} {...choice("target")} />
      </div>
      <Choices label="Consumers" options={READERS} {...choice("readers")} />
      <NamedConsumers {...props} />
      <TextField
        label="Renames"
        value={inputs.renames}
        help="Fields whose new name does not show that they are renamed, such as Order.zip=postcode."
        onChange={(renames) => update({ renames })}
      />
      <StoredPane {...props} {...scanning} />
      <ReferencesPane {...text("references")} editors={editors} />
      <ReleasedPane {...text("released")} references={inputs.references} editors={editors} />
    </div>
  );
}

export function CheckBasis({ inputs, types }: { inputs: Inputs["check"]; types: string[] }): JSX.Element {
  const isSet = (key: keyof Inputs["check"]): boolean => inputs[key] !== BLANK.check[key];
  const hasNothingReleased = !inputs.history.trim() && inputs.stored.length === 0;
  return (
    <Basis
      items={[
        hasNothingReleased && "no released version to compare",
        types.includes(inputs.typeName) && `only the type ${inputs.typeName}`,
        isSet("arrays") && `the array read as ${ARRAYS[inputs.arrays]?.[0].toLowerCase()}`,
        isSet("aliases") && `the aliases set to “${ALIASES[inputs.aliases]?.[0]}”`,
        isSet("logicalTypes") && `logical types set to “${LOGICAL_TYPES[inputs.logicalTypes]?.[0]}”`,
        isSet("target") && `the target ${TARGETS[inputs.target]?.[0]}`,
        consumersInWords(inputs.readers),
        isSet("consumers") && "the named consumers",
        inputs.renames.trim() !== "" && `the renames ${inputs.renames.trim()}`,
        inputs.references.trim() !== "" && "the referenced schemas",
        inputs.released.trim() !== "" && "their released copies",
      ]}
    />
  );
}
