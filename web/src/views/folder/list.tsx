import type { ComponentChildren, JSX } from "preact";
import { DropZone } from "../../editor/drop";
import type { Picked } from "../../editor/files";
import type { Finding, Location, Report } from "../../engine/protocol";
import { Badge, counted } from "../../parts/display";
import { folderOf, PREFIXES } from "../../state/folder";
import type { Folder } from "../../state/inputs";

const SETTINGS = /(^|\/)avrovet\.toml$/;
const IGNORE_LIST = /(^|\/)\.gitignore$/;

interface Props {
  folder: Folder | null;
  report: Report | null;
  /** The schema files that a `.gitignore` names. */
  ignored: string[];
  chosen: string | undefined;
  choose: (path: string) => void;
  select: (location: Location) => void;
  load: (folder: Folder) => void;
}

/** A file of IDL can have several subjects, and fails if one does. */
export function verdictsByFile({ subjects }: Report): Map<string, string> {
  const verdicts = new Map<string, string>();
  for (const { file, verdict } of subjects)
    if (!["invalid", "blocked"].includes(verdicts.get(file) ?? "")) verdicts.set(file, verdict);
  return verdicts;
}

/** Worst first: those in each file, and those that reach its subjects through a type of another file. */
function findingsByFile({ subjects, findings }: Report): Map<string, Finding[]> {
  const files = new Map<string, string[]>();
  for (const { subject, file } of subjects) files.set(subject, [...(files.get(subject) ?? []), file]);
  const byFile = new Map<string, Finding[]>();
  for (const finding of findings.filter(({ severity }) => severity !== "info")) {
    // Where two files have one subject's name, the finding's own place says which is meant.
    const reached = finding.subjects.map((name) => files.get(name) ?? []).filter((all) => all.length === 1);
    for (const file of new Set([finding.location.file, ...reached.flat()]))
      byFile.set(file, [...(byFile.get(file) ?? []), finding]);
  }
  return byFile;
}

/** The files that the core has asked for. */
export function filesRead(folder: Folder | null): string[] {
  const read = folder?.files.filter(({ path, content }) => content && !IGNORE_LIST.test(path));
  return read?.map(({ path }) => path) ?? [];
}

function status(folder: Folder): string {
  return `${folder.name}, ${counted(filesRead(folder).length, "file")}`;
}

/** The files of the folder, each with its verdict. A click opens the file at its worst finding. */
export function FolderPane({ folder, report, ignored, chosen, choose, select, load }: Props): JSX.Element {
  const verdicts = report && verdictsByFile(report);
  const byFile = report && findingsByFile(report);
  const row = (path: string): JSX.Element => {
    const findings = byFile?.get(path) ?? [];
    const [worst] = findings;
    const isHere = worst?.location.file === path;
    const isMeant = ({ what }: { what: string }): boolean =>
      what === path || (what.endsWith("/") && path.startsWith(what));
    const leftOut = report?.coverage.left_out.find(isMeant);
    const otherwise = SETTINGS.test(path) ? "settings" : leftOut ? "left out" : report ? "read" : "…";
    return (
      <li key={path} class="row" aria-current={path === chosen}>
        <Badge word={verdicts?.get(path) ?? otherwise} />
        <button type="button" class="link" onClick={() => (isHere ? select(worst.location) : choose(path))}>
          {path}
        </button>
        {worst && !isHere ? (
          <button type="button" class="link end" onClick={() => select(worst.location)}>
            through {worst.location.file}
          </button>
        ) : (
          <span class="hint end">
            {worst ? `${counted(findings.length, "finding")}, at worst ${worst.severity}` : leftOut?.why}
          </span>
        )}
      </li>
    );
  };
  const take = async (given: Picked): Promise<void> => load(folderOf(given));
  const unread = ignored.filter((name) => !name.startsWith(PREFIXES.old) && !verdicts?.has(name));
  const read = filesRead(folder).filter((path) => !unread.includes(path));
  return (
    <DropZone
      name="folder"
      label="Folder"
      status={folder ? status(folder) : ""}
      pickers={["folder"]}
      take={take}
      takeStray={take}
      foot="Drop a folder here. Its files use each other's types, and its avrovet.toml counts."
    >
      <ul class="files scroll" aria-label="Files">
        {read.map(row)}
        {unread.slice(0, 200).map((path) => (
          <LeftOutRow key={path} path={path}>
            named in .gitignore
          </LeftOutRow>
        ))}
        {folder?.skipped
          .filter((path) => !path.endsWith(".git"))
          .map((path) => (
            <LeftOutRow key={path} path={`${path}/`}>
              the page does not look into it
            </LeftOutRow>
          ))}
      </ul>
    </DropZone>
  );
}

function LeftOutRow({ path, children }: { path: string; children: ComponentChildren }): JSX.Element {
  return (
    <li class="row">
      <Badge word="left out" />
      <span class="hint">{path}</span>
      <span class="hint end">{children}</span>
    </li>
  );
}

interface OldProps {
  folder: Folder | null;
  load: (folder: Folder | null) => void;
}

export function OldFolderPane({ folder, load }: OldProps): JSX.Element {
  return (
    <DropZone
      name="old-folder"
      label="Old folder"
      status={folder ? status(folder) : "optional"}
      tools={
        folder && (
          <button type="button" class="small" onClick={() => load(null)}>
            Close
          </button>
        )
      }
      pickers={["folder"]}
      take={async (given) => load(folderOf(given))}
      foot="Drop the released copy of the folder here, to check every subject against it."
    />
  );
}
