import type { JSX } from "preact";
import { DropZone } from "../../editor/drop";
import { readFolder } from "../../editor/files";
import type { Finding, Location, Report } from "../../engine/protocol";
import { Badge, counted } from "../../parts/display";
import type { Folder } from "../../state/inputs";

interface Props {
  folder: Folder | null;
  report: Report | null;
  chosen: string | undefined;
  choose: (path: string) => void;
  select: (location: Location) => void;
  load: (folder: Folder) => void;
}

/** A file of IDL can have several subjects, and is invalid if one is. */
export function verdictsByFile({ subjects }: Report): Map<string, string> {
  const verdicts = new Map<string, string>();
  for (const { file, verdict } of subjects) if (verdicts.get(file) !== "invalid") verdicts.set(file, verdict);
  return verdicts;
}

/** The files of the folder, each with its verdict. A click opens the file at its worst finding. */
export function FolderPane({ folder, report, chosen, choose, select, load }: Props): JSX.Element {
  const verdicts = report && verdictsByFile(report);
  const notable = report?.findings.filter(({ severity }) => severity !== "info") ?? [];
  const byFile = new Map<string, Finding[]>();
  for (const finding of notable)
    byFile.set(finding.location.file, [...(byFile.get(finding.location.file) ?? []), finding]);
  const row = (path: string): JSX.Element => {
    const findings = byFile.get(path) ?? [];
    const [worst] = findings;
    const verdict = verdicts && (verdicts.get(path) ?? "empty");
    return (
      <li key={path} class="row" aria-current={path === chosen}>
        <Badge word={verdict ?? "…"} />
        <button type="button" class="link" onClick={() => (worst ? select(worst.location) : choose(path))}>
          {path}
        </button>
        <span class="hint end">
          {worst
            ? `${counted(findings.length, "finding")}, at worst ${worst.severity}`
            : verdict === "invalid" && "through a type that it uses"}
        </span>
      </li>
    );
  };
  return (
    <DropZone
      name="folder"
      label="Folder"
      status={folder ? `${folder.name}, ${counted(folder.files.length + folder.unread.length, "file")}` : ""}
      pickers={["folder"]}
      take={async (given) => load(await readFolder(given))}
      foot="Drop a folder here. Each .avsc file in it may use the types of the others, and IDL may import them."
    >
      <ul class="files scroll" aria-label="Files">
        <UnreadRows folder={folder} />
        {folder?.files.map(({ path }) => row(path))}
      </ul>
    </DropZone>
  );
}

function UnreadRows({ folder }: { folder: Folder | null }): JSX.Element {
  return (
    <>
      {folder?.unread.map(({ path, reason }) => (
        <li key={path} class="row">
          <Badge word="unread" />
          <span class="hint" title={path}>
            {reason}
          </span>
        </li>
      ))}
    </>
  );
}

export function OldFolderPane({
  folder,
  load,
}: {
  folder: Folder | null;
  load: (folder: Folder | null) => void;
}): JSX.Element {
  return (
    <DropZone
      name="old-folder"
      label="Old folder"
      status={
        folder ? `${folder.name}, ${counted(folder.files.length + folder.unread.length, "file")}` : "optional"
      }
      tools={
        folder && (
          <button type="button" class="small" onClick={() => load(null)}>
            Close
          </button>
        )
      }
      pickers={["folder"]}
      take={async (given) => load(await readFolder(given))}
      foot="Drop the released copy of the folder here, to see what has changed since."
    >
      <ul class="files scroll">
        <UnreadRows folder={folder} />
      </ul>
    </DropZone>
  );
}
