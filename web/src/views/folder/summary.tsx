import type { JSX } from "preact";
import type { Report } from "../../engine/protocol";
import { Answer, Basis, Card, counted, sentence } from "../../parts/display";
import { countsInWords } from "../../parts/findings";
import { TARGETS } from "../../parts/options";
import type { Inputs } from "../../state/inputs";
import { filesRead, verdictsByFile } from "./list";

export function FolderAnswer({ report, inputs }: { report: Report; inputs: Inputs["folder"] }): JSX.Element {
  const { current, old, mode, target } = inputs;
  const isCheck = report.verdict === "compatible" || report.verdict === "blocked";
  const passes = report.verdict === "compatible" || report.verdict === "valid";
  const verdicts = [...verdictsByFile(report).values()];
  const invalid = verdicts.filter((verdict) => verdict === "invalid").length;
  const blocked = report.subjects.filter(({ verdict }) => verdict === "blocked").length;
  const files = counted(verdicts.length, "file");
  const subjects = counted(report.subjects.length, "subject");
  const headline = sentence(report.headline.replaceAll("`", ""));
  const settings = filesRead(current).filter((path) => path.endsWith("avrovet.toml"));
  const ofFiles = invalid > 0 ? `Invalid: ${invalid} of ${files}` : passes ? `Valid: ${files}` : headline;
  return (
    <Answer
      tone={!passes ? "bad" : report.headline === report.verdict ? "good" : "warn"}
      label={!isCheck ? "Verdict on each file alone" : `Verdict against ${old?.name ?? "the lower versions"}`}
      title={isCheck ? headline : ofFiles}
    >
      {isCheck && (blocked > 0 ? `${blocked} of ${subjects}. ` : `${subjects}. `)}
      {countsInWords(report)}.
      <Basis
        items={[
          settings.length > 0 &&
            `the settings in ${settings.length > 1 ? "avrovet.toml files" : settings[0]}`,
          isCheck && mode !== "auto" && `the mode ${mode}`,
          target !== "auto" && `the target ${TARGETS[target]?.[0]}`,
        ]}
      />
    </Answer>
  );
}

export function LeftOut({ report }: { report: Report }): JSX.Element | null {
  const { left_out: all } = report.coverage;
  if (all.length === 0) return null;
  return (
    <Card title="Left out">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul class="files scroll" tabIndex={0}>
        {all.slice(0, 200).map(({ what, why }) => (
          <li key={what + why} class="row">
            <samp>{what}</samp>
            <span class="hint end">{why}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
