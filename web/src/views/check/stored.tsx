import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { DropZone, type Take } from "../../editor/drop";
import { namesOf } from "../../editor/files";
import type { Scanning, ScanState } from "../../engine/useScan";
import { Switch } from "../../parts/controls";
import { Answer, Badge, counted, NoVerdict } from "../../parts/display";
import type { Stored, ViewProps } from "../../state/inputs";

const HELP =
  "Drop container files or a folder of them, to count the records that each finding affects. They are read from your disk, and go into no link.";
const LISTED_FILES = 500;

export function StoredPane(props: ViewProps<"check"> & Scanning): JSX.Element {
  const { inputs, update, replace, scan, stop, restart } = props;
  const { stored, absentData } = inputs;
  const latest = useRef(stored);
  latest.current = stored;
  const take: Take = async ({ folder, files }) => {
    if (files.length === 0) throw new Error("That folder has no file.");
    const added: Stored[] = [];
    for (const { path, open } of files) {
      const name = folder === null ? path : `${folder}/${path}`;
      const inFolder = name.includes("/") ? name.slice(name.indexOf("/") + 1) : null;
      added.push({ name, inFolder, file: await open() });
    }
    const names = new Set(added.map(({ name }) => name));
    const kept = latest.current.filter(({ name }) => !names.has(name));
    const verb = kept.length < latest.current.length ? "Replaced" : "Added";
    const all = [...kept, ...added].toSorted((left, right) => left.name.localeCompare(right.name, "en"));
    replace({ stored: all, absentData: 0 }, { label: `${verb} ${folder ?? namesOf(files)}`, kind: "own" });
  };
  const remove = (): void =>
    replace({ stored: [], absentData: 0 }, { label: "Went on without the stored data", kind: "edit" });
  const bytes = stored.reduce((sum, { file }) => sum + file.size, 0);
  return (
    <DropZone
      name="stored"
      label="Stored data"
      status={stored.length > 0 ? `${counted(stored.length, "file")}, ${counted(bytes, "byte")}` : ""}
      pickers={["files"]}
      foot={HELP}
      take={take}
    >
      {scan.state === "absent" && (
        <div class="row scan">
          <span>The sender of this link had {counted(absentData, "file")} here.</span>
          <button type="button" class="small end" onClick={remove}>
            Go on without them
          </button>
        </div>
      )}
      {stored.length > 0 && (
        <>
          <StoredFiles {...{ stored, scan }} />
          <div class="row scan">
            {scan.state === "running" && <progress value={scan.share} aria-label="Share of the data read" />}
            {scan.state !== "done" && (
              <button type="button" class="small" onClick={scan.state === "running" ? stop : restart}>
                {scan.state === "running" ? "Stop" : "Read again"}
              </button>
            )}
            <Switch
              label="Show stored values"
              isOn={inputs.showsValues}
              onChange={(showsValues) => update({ showsValues })}
            />
            <button type="button" class="small end" onClick={remove}>
              Remove the files
            </button>
          </div>
        </>
      )}
    </DropZone>
  );
}

function StoredFiles({ stored, scan }: { stored: Stored[]; scan: ScanState }): JSX.Element {
  const isCounted = scan.state === "done" && scan.tally !== null;
  const reasons = new Map(isCounted ? scan.leftOut.map(({ what, why }) => [what, why]) : []);
  const unread = new Set(isCounted ? scan.unread : []);
  const word = (name: string): string =>
    reasons.has(name) ? "left out" : isCounted && !unread.has(name) ? "read" : "not read";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <ul class="files scroll" aria-label="Stored files" tabIndex={0}>
      {stored.slice(0, LISTED_FILES).map(({ name }) => (
        <li key={name} class="row">
          <Badge word={word(name)} />
          <samp>{name}</samp>
          <span class="hint end">{reasons.get(name)}</span>
        </li>
      ))}
      {stored.length > LISTED_FILES && (
        <li class="row hint">
          And {counted(stored.length - LISTED_FILES, "more file")}. A saved report lists all that are left
          out.
        </li>
      )}
    </ul>
  );
}

const UNSCANNED = {
  running: ["Reading the data…", "The findings below are those of the schemas alone, so far."],
  stopped: ["Stopped", "The data was not read to its end. Read it again, or remove the files."],
  absent: [
    "The stored data is missing",
    "The sender's verdict also rests on stored data, which a link does not hold. Drop those files, or go on without them.",
  ],
};

/** Until the data is counted, the schemas' verdict would be taken for that of the data too. */
export function Unscanned({ scan }: { scan: ScanState }): JSX.Element {
  if (scan.state === "failed") return <NoVerdict problem={scan.problem} />;
  const [title = "", text] =
    UNSCANNED[scan.state === "stopped" || scan.state === "absent" ? scan.state : "running"];
  return (
    <Answer tone={scan.state === "absent" ? "warn" : "plain"} label="Verdict" title={title}>
      {text}
    </Answer>
  );
}
