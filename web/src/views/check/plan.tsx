import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Change, CheckRequest, Plan, PlanReport, PlanStep } from "../../engine/protocol";
import { useJob } from "../../engine/useJob";
import { Badge, Card, counted, Path, Prose, sentence } from "../../parts/display";

/** More are cut, since the page draws every row. */
const ROWS = 30;

/** The releases that get a blocked proposal through. Where no steps can help, the findings say all there is. */
export function Plans({ request }: { request: CheckRequest }): JSX.Element | null {
  const { outcome, isStale } = useJob("plan", request);
  const answer = outcome?.answer;
  const report = useMemo((): PlanReport | undefined => answer && JSON.parse(answer.json), [answer]);
  if (!answer || !report?.subjects.some((plan) => plan.outcome !== "direct")) return null;
  return (
    <Card title="Plan">
      <div aria-busy={isStale}>
        {report.subjects.map((plan, at) => (
          <Steps key={plan.subject} plan={plan} texts={answer.texts[at] ?? []} />
        ))}
        <details class="plan-part">
          <summary>As a checklist for a ticket</summary>
          <Text text={answer.markdown} />
        </details>
      </div>
    </Card>
  );
}

function Steps({ plan, texts }: { plan: Plan; texts: string[] }): JSX.Element {
  const title = (at: number): string =>
    plan.outcome === "new-subject" ? "On a new topic" : `Step ${at + 1}`;
  return (
    <>
      <p class="plan-part">
        <Prose text={plan.summary} />
      </p>
      <ol class="timeline">
        {plan.steps.map((step, at) => (
          <Step key={title(at)} title={title(at)} step={step} text={texts[at] ?? ""} />
        ))}
      </ol>
      {plan.differences.length > 0 && (
        <div class="plan-part">
          <h3>Out of reach in this subject</h3>
          <Changes changes={plan.differences} />
          <Sentences texts={plan.reasons} />
        </div>
      )}
    </>
  );
}

function Step({ title, step, text }: { title: string; step: PlanStep; text: string }): JSX.Element {
  return (
    <li class="plan-step">
      <h3>
        {title} <span class="hint">Deploy: {step.deployment_note}</span>
      </h3>
      {step.wait_note && <Sentences texts={[`Wait until ${step.wait_note}`]} />}
      <Changes changes={step.changes} />
      <Sentences texts={step.tasks} />
      <details>
        <summary>Its schema</summary>
        <Text text={text} />
      </details>
    </li>
  );
}

function Changes({ changes }: { changes: Change[] }): JSX.Element {
  return (
    <ul>
      {changes.slice(0, ROWS).map(({ impact, path, message }) => (
        <li key={`${path}${message}`} class="plan-change">
          <Badge word={impact} />{" "}
          <strong>
            <Path path={path} />
          </strong>
          : <Prose text={message} />
        </li>
      ))}
      {changes.length > ROWS && <li class="hint">And {counted(changes.length - ROWS, "more change")}.</li>}
    </ul>
  );
}

function Sentences({ texts }: { texts: string[] }): JSX.Element {
  return (
    <>
      {texts.slice(0, ROWS).map((text) => (
        <p key={text} class="plan-task">
          <Prose text={sentence(text)} />
        </p>
      ))}
    </>
  );
}

function Text({ text }: { text: string }): JSX.Element {
  return <pre class="plan-text">{text}</pre>;
}
