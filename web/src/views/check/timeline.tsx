import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Editors } from "../../editor/editors";
import type { LogEntry, LogReport, LogRequest } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { TextField } from "../../parts/controls";
import { Badge, Card, counted, Path, Prose, sentence } from "../../parts/display";

/** A longer history is cut, since the page draws every row. */
const VERSIONS = 100;
const CHANGES = 30;

interface Props extends Pick<LogRequest, "subject" | "history" | "references" | "arrays"> {
  editors: Editors;
}

/** What each released version changed, newest first. */
export function Timeline({ subject, history, references, arrays, editors }: Props): JSX.Element {
  const [path, setPath] = useState("");
  const request = useMemo(
    () => ({ subject, history, references, arrays, path }),
    [subject, history, references, arrays, path],
  );
  const { outcome, isStale } = useJob("log", request);
  const log = useParsed<LogReport>(outcome?.answer?.text);
  const versions = useMemo(
    () => log?.versions.slice(0, VERSIONS).map((entry, at) => <Version key={at} {...{ entry, editors }} />),
    [log, editors],
  );
  const unlisted = (log?.versions.length ?? 0) - VERSIONS;
  return (
    <Card title="Timeline">
      <div class="timeline-filter">
        <TextField
          label="Only this field"
          value={path}
          help="Such as Order.total. It is followed across renames."
          onChange={setPath}
        />
      </div>
      {outcome?.problem && (
        <p class="empty">
          <Prose text={sentence(outcome.problem.message)} />
        </p>
      )}
      {log?.versions.length === 0 && <p class="empty">No version changes it.</p>}
      <ol class="timeline" aria-busy={isStale}>
        {versions}
      </ol>
      {unlisted > 0 && <p class="empty">{counted(unlisted, "older version")} not shown.</p>}
    </Card>
  );
}

function Version({ entry, editors }: { entry: LogEntry; editors: Editors }): JSX.Element {
  const { version, date, backward, forward, changes } = entry;
  const word = (passes: boolean | null): string => (passes ? "passes" : "fails");
  return (
    <li class="version">
      <h3>
        Version {version}{" "}
        <span class="hint">
          {date && `${date}, `}
          {backward === null ? "the first" : `backward ${word(backward)}, forward ${word(forward)}`}
        </span>
      </h3>
      <ul>
        {changes.slice(0, CHANGES).map(({ impact, path, message, new_location }, at) => (
          <li key={`${at}${path}`} class="version-change">
            <Badge word={impact} />{" "}
            <button type="button" class="link" onClick={() => new_location && editors.select(new_location)}>
              <Path path={path} />
            </button>{" "}
            <Prose text={message} />
          </li>
        ))}
        {changes.length > CHANGES && (
          <li class="hint">And {counted(changes.length - CHANGES, "more change")}.</li>
        )}
      </ul>
    </li>
  );
}
