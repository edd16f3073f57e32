import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Editors } from "../../editor/editors";
import type { LogAnswer, LogEntry, LogReport } from "../../engine/protocol";
import { TextField } from "../../parts/controls";
import { Badge, Card, counted, Path, Prose, sentence } from "../../parts/display";

/** A longer history is cut, since the page draws every row. */
const VERSIONS = 100;
const CHANGES = 30;

interface Props {
  answer: LogAnswer;
  isStale: boolean;
  path: string;
  setPath: (path: string) => void;
  editors: Editors;
}

/** What each released version changed, newest first. Of several subjects, it shows those that have changed. */
export function Timeline({ answer, isStale, path, setPath, editors }: Props): JSX.Element {
  const logs = useMemo(() => {
    const all = answer.logs.map((text): LogReport => JSON.parse(text));
    const changed = all.filter(({ versions }) => versions.some(({ changes }) => changes.length > 0));
    const shown = all.length > 1 ? changed : all.filter(({ versions }) => versions.length > 0);
    return shown.map((log) => <Log key={log.subject} isNamed={all.length > 1} {...{ log, editors }} />);
  }, [answer, editors]);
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
      <div aria-busy={isStale}>
        {logs}
        {logs.length === 0 && (
          <p class="empty">
            <Prose text={answer.pathFault ? sentence(answer.pathFault) : "No version changes it."} />
          </p>
        )}
      </div>
    </Card>
  );
}

function Log({ log, isNamed, editors }: { log: LogReport; isNamed: boolean; editors: Editors }): JSX.Element {
  const unlisted = log.versions.length - VERSIONS;
  return (
    <>
      {isNamed && <p class="timeline-subject">{log.subject}</p>}
      <ol class="timeline">
        {log.versions.slice(0, VERSIONS).map((entry) => (
          <Version key={entry.version} {...{ entry, editors }} />
        ))}
      </ol>
      {unlisted > 0 && <p class="empty">{counted(unlisted, "older version")} not shown.</p>}
    </>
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
