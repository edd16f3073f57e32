import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { withFiles } from "../editor/documents";
import type { Editors } from "../editor/editors";
import { type bound, OptionalPane, Pane } from "../editor/pane";
import { useJob } from "../engine/useJob";
import { counted, LocationButton, Prose } from "./display";

type Props = ReturnType<typeof bound> & { editors: Editors };

export function ReferencesPane(props: Props): JSX.Element {
  const { value, editors } = props;
  const request = useMemo(() => ({ references: value }), [value]);
  const answer = useJob("references", request, !value.trim() && "There are none.").outcome?.answer;
  return (
    <OptionalPane
      {...props}
      label="Referenced schemas"
      status={answer ? counted(answer.documents, "schema") : ""}
      combine={withFiles}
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

/** Without these, a change to a referenced schema would be on both sides, and could not show. */
export function ReleasedPane({ references, ...props }: Props & { references: string }): JSX.Element | null {
  if (!references.trim() && !props.value) return null;
  const vouch = (): void =>
    props.onReplace(references, {
      label: "Took the referenced schemas for their released copies",
      kind: "edit",
    });
  return (
    <Pane
      {...props}
      label="Released copies"
      combine={withFiles}
      placeholder="The referenced schemas as the released history had them."
      tools={
        <button type="button" class="small" onClick={vouch}>
          They have not changed
        </button>
      }
    />
  );
}
