import { CircleCheck, SkipForward } from "lucide-react";
import type { ReactNode } from "react";
import type { Definition } from "../api/types";
import { Button } from "../ui/Controls";
import { IndexArea, NeedsName } from "../ui/Gates";
import { Empty, Failure, Loaded } from "../ui/States";
import { QuestionCard, UndoButton } from "./QuestionCard";
import { useReviewSession } from "./session";
import { useText } from "./text";

function Reviewing({ index, definition }: { index: string; definition: Definition }): ReactNode {
  const text = useText();
  const session = useReviewSession(index);
  const { question, lastStep } = session;
  return (
    <Loaded query={session.queue}>
      {({ open_count }) => (
        <>
          <p className="tallies">
            <strong>{text.open(open_count)}</strong>
            <span>{text.decided(session.decided)}</span>
            <span className="saved" role="status">
              {lastStep && (lastStep === "undo" ? text.undone : text.saved[lastStep])}
            </span>
          </p>
          <Failure error={session.error} />
          {question ? (
            <QuestionCard
              index={index}
              definition={definition}
              question={question}
              session={session}
            />
          ) : open_count > 0 ? (
            <Empty icon={SkipForward} title={text.allSkipped} help={text.allSkippedHelp}>
              <div className="actions">
                <Button look="primary" onClick={session.forgetSkips}>
                  {text.showSkipped}
                </Button>
                <UndoButton undo={session.undo} />
              </div>
            </Empty>
          ) : (
            <Empty icon={CircleCheck} title={text.done} help={text.doneHelp}>
              {session.undo && <UndoButton undo={session.undo} />}
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

export function ReviewPage({ index }: { index?: string }): ReactNode {
  const text = useText();
  return (
    <IndexArea area="review" index={index} lead={text.lead}>
      {(name, definition) => (
        <NeedsName>
          <Reviewing index={name} definition={definition} />
        </NeedsName>
      )}
    </IndexArea>
  );
}
