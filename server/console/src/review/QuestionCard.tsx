import { useQuery } from "@tanstack/react-query";
import { Equal, EqualNot, SkipForward, Undo2 } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { asInput, cellOf, comparedNames, readable } from "../api/columns";
import { lookUp } from "../api/service";
import type { Definition, Question, Row } from "../api/types";
import { useCommonText } from "../language/common";
import { Comparison, Confidence, linesOfRows, Reasons, type Line } from "../ui/Comparison";
import { Button } from "../ui/Controls";
import { useKeys } from "../ui/hooks";
import { Card } from "../ui/Layout";
import { RowSearch } from "../ui/RowSearch";
import { identityOf, type Answer, type ReviewSession } from "./session";
import { useText } from "./text";

const ANSWERS = [
  { answer: "same", key: "S", Icon: Equal },
  { answer: "different", key: "D", Icon: EqualNot },
  { answer: "skip", key: "K", Icon: SkipForward },
] as const;

function linesOfLookup(input: Row, row: Row, definition: Definition): Line[] {
  const theirs = asInput(row, definition);
  const compared = comparedNames(definition);
  return [
    ...definition.columns.map(({ name }) => ({
      name,
      left: readable(cellOf(input, name)),
      right: readable(cellOf(theirs, name)),
      compared: true,
    })),
    ...definition.header
      .filter((name) => !compared.includes(name))
      .map((name) => ({ name, right: cellOf(row, name), compared: false })),
  ];
}

export function UndoButton({ undo }: Pick<ReviewSession, "undo">): ReactNode {
  const common = useCommonText();
  useKeys({ KeyU: undo });
  return (
    <button aria-keyshortcuts="U" aria-disabled={!undo} onClick={undo}>
      <Undo2 /> {common.undo} <kbd aria-hidden>U</kbd>
    </button>
  );
}

export function QuestionCard(props: {
  index: string;
  definition: Definition;
  question: Question;
  session: ReviewSession;
}): ReactNode {
  const { index, definition, question, session } = props;
  const text = useText();
  const search = useRef<HTMLInputElement>(null);
  const answers = useRef<HTMLDivElement>(null);
  const [found, setFound] = useState<{ question: string; row: Row }>();
  const better = found?.question === identityOf(question) ? found.row : undefined;
  const other = better ?? question.other_row;
  const otherKey = better ? cellOf(better, definition.key) : question.other_key;
  const input = question.input ?? asInput(question.row ?? {}, definition);

  const judged = useQuery({
    queryKey: ["indexes", index, "against", input, otherKey],
    queryFn: ({ signal }) => lookUp(index, input, { against: { value: otherKey } }, signal),
    enabled: better !== undefined,
  }).data?.[0];
  const reasons = better ? (judged?.explanation?.reasons ?? []) : question.reasons;

  const give = (answer: Answer): void => {
    session.answer(answer, otherKey);
    setFound(undefined);
  };
  useKeys({
    ...Object.fromEntries(ANSWERS.map(({ answer, key }) => [`Key${key}`, () => give(answer)])),
    Slash: () => search.current?.focus(),
  });

  return (
    <Card
      title={text.questions[question.type]}
      help={better ? text.ownChoice : text.standing[question.type]}
      actions={better && <Button onClick={() => setFound(undefined)}>{text.backToOffered}</Button>}
    >
      <div className="question" aria-busy={session.busy}>
        <Comparison
          left={question.row ? text.row(question.key) : text.input}
          right={text.row(otherKey)}
          lines={
            question.row
              ? linesOfRows(question.row, other, definition)
              : linesOfLookup(input, other, definition)
          }
        />
        <aside>
          {!better && (
            <>
              <h3>{text.chance}</h3>
              <Confidence value={question.confidence} />
            </>
          )}
          {reasons.length > 0 && <h3>{text.why}</h3>}
          <Reasons reasons={reasons} />
          {!better && question.settles > 1 && (
            <p className="help">{text.settles(question.settles)}</p>
          )}
        </aside>
      </div>
      <div className="answers" ref={answers} tabIndex={-1}>
        {ANSWERS.map(({ answer, key, Icon }) => (
          <button
            key={answer}
            className={answer}
            aria-keyshortcuts={key}
            onClick={() => give(answer)}
          >
            <Icon /> {text[answer]} <kbd aria-hidden>{key}</kbd>
          </button>
        ))}
        <UndoButton undo={session.undo} />
      </div>
      <RowSearch
        index={index}
        definition={definition}
        label={text.search}
        inputRef={search}
        onPick={({ row }) => {
          setFound({ question: identityOf(question), row });
          answers.current?.focus(); // Out of the box, so that the keys answer again.
        }}
      />
    </Card>
  );
}
