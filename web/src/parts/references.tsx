import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { withFiles } from "../editor/documents";
import type { Editors } from "../editor/editors";
import { type bound, OptionalPane } from "../editor/pane";
import { useJob } from "../engine/useJob";
import { counted, LocationButton, Prose } from "./display";

export function ReferencesPane(props: ReturnType<typeof bound> & { editors: Editors }): JSX.Element {
  const { value, editors } = props;
  const request = useMemo(() => ({ references: value }), [value]);
  const answer = useJob("references", request, !value.trim() && "There are none.").outcome?.answer;
  return (
    <OptionalPane
      {...props}
      label="Referenced schemas"
      status={answer ? counted(answer.documents, "schema") : ""}
      combine={(files) => withFiles(value, files)}
      hint="Named types from other files, and the files that IDL imports, separated by a line of three dashes. A dropped file is added."
    >
      {answer?.faults.slice(0, 20).map(({ location, message }) => (
        <p key={`${location.line}:${location.column}`} class="hint foot bad">
          <LocationButton location={location} select={(chosen) => editors.select(chosen)} />: no type can be
          taken from this schema: <Prose text={message} />.
        </p>
      ))}
    </OptionalPane>
  );
}
