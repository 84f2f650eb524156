import { useMutation } from "@tanstack/react-query";
import { Network, Search, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { refreshIndexes } from "../api/cache";
import { summaryOf } from "../api/columns";
import { decide, entityOfRow, useEntity, useQueue } from "../api/service";
import type { Definition } from "../api/types";
import { useCommonText } from "../language/common";
import { Button } from "../ui/Controls";
import { Prompt } from "../ui/Forms";
import { IndexArea, reviewer } from "../ui/Gates";
import { Card } from "../ui/Layout";
import { RowSearch } from "../ui/RowSearch";
import { Empty, Failure, Loaded, Loading, Notice } from "../ui/States";
import type { Change } from "./changes";
import { EntityView } from "./EntityView";
import { useText } from "./text";

interface Props {
  index: string;
  definition: Definition;
}

function Start({
  index,
  definition,
  onOpen,
}: Props & { onOpen: (key: string) => void }): ReactNode {
  const text = useText();
  const questions = useQueue(index, 8).data?.questions ?? [];
  const rows = new Map(questions.flatMap(({ key, row }) => (row ? [[key, row] as const] : [])));
  if (rows.size === 0) return <Empty icon={Search} title={text.start} help={text.startHelp} />;
  return (
    <Card title={text.doubtful} help={text.doubtfulHelp}>
      <ul className="row-list">
        {[...rows].map(([key, row]) => (
          <li key={key}>
            <button className="plain" onClick={() => onOpen(key)}>
              {summaryOf(row, definition)}
              <small>{key}</small>
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Shown(props: Props & { id: string; onChange: (change: Change) => void }): ReactNode {
  const query = useEntity(props.index, props.id);
  return <Loaded query={query}>{(entity) => <EntityView {...props} entity={entity} />}</Loaded>;
}

function Browser({ index, definition, id }: Props & { id?: string }): ReactNode {
  const text = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const show = (entity: number | string, replace = false): void =>
    navigate(`/entities/${index}/${entity}`, { replace });

  const opening = useMutation({
    mutationFn: (key: string) => entityOfRow(index, key),
    onSuccess: ({ entity }) => show(entity),
  });
  // Gives the entity that the change has left on the screen.
  const changing = useMutation({
    async mutationFn({ change, undoing }: { change: Change; undoing: boolean }) {
      await decide(index, reviewer.get(), undoing ? change.reverse : change.decisions);
      const { entity } = await entityOfRow(index, change.anchor);
      show(entity, true);
      return String(entity);
    },
    onMutate: () => scrollTo(0, 0), // Where the outcome is told.
    onSettled: refreshIndexes,
  });
  const goTo = (typed: string): void => {
    if (/^#\d+$/.test(typed)) show(typed.slice(1));
    else opening.mutate(typed);
  };
  const undo = (change: Change): ReactNode => (
    <Button icon={Undo2} onClick={() => changing.mutate({ change, undoing: true })}>
      {common.undo}
    </Button>
  );

  return (
    <>
      <div className="entity-search">
        <RowSearch
          index={index}
          definition={definition}
          label={text.search}
          onPick={({ entity }) => entity && show(entity)}
        />
        <Prompt
          label={text.keyOrId}
          submit={text.go}
          input={{ placeholder: text.keyOrId }}
          onSubmit={goTo}
        />
      </div>
      <Failure error={opening.error} />
      <Failure error={changing.error} />
      {changing.isPending && <Loading />}
      {changing.isSuccess && changing.data === id && !changing.variables.undoing && (
        <Notice tone="good" actions={undo(changing.variables.change)}>
          {text.changed[changing.variables.change.name]}
        </Notice>
      )}
      {id ? (
        <Shown
          key={id}
          index={index}
          definition={definition}
          id={id}
          onChange={(change) => changing.mutate({ change, undoing: false })}
        />
      ) : (
        <Start index={index} definition={definition} onOpen={opening.mutate} />
      )}
    </>
  );
}

export function EntitiesPage({ index, id }: { index?: string; id?: string }): ReactNode {
  const text = useText();
  return (
    <IndexArea area="entities" index={index} lead={text.lead}>
      {(name, definition) =>
        definition.entities ? (
          <Browser index={name} definition={definition} id={id} />
        ) : (
          <Empty icon={Network} title={text.off} help={text.offHelp}>
            <Link className="button" to={`/indexes/${name}`}>
              {text.toIndex}
            </Link>
          </Empty>
        )
      }
    </IndexArea>
  );
}
