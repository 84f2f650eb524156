import { Merge, Split } from "lucide-react";
import { useState, type ReactNode } from "react";
import { cellOf } from "../api/columns";
import { useEntity } from "../api/service";
import type { Definition, Entity } from "../api/types";
import { useCommonText } from "../language/common";
import { Comparison, linesOfRows } from "../ui/Comparison";
import { Button } from "../ui/Controls";
import { Dialog } from "../ui/Forms";
import { NeedsName } from "../ui/Gates";
import { Card, Facts } from "../ui/Layout";
import { Loaded } from "../ui/States";
import { forget, merge, split, type Change } from "./changes";
import { History, Links, Members, Neighbours } from "./Sections";
import { useText } from "./text";

interface Props {
  index: string;
  definition: Definition;
  entity: Entity;
  onChange: (change: Change) => void;
}

function keysOf({ rows }: Entity, definition: Definition): string[] {
  return rows.map((row) => cellOf(row, definition.key));
}

function MergeDialog(props: Props & { otherId: number; onClose: () => void }): ReactNode {
  const { definition, entity, onClose } = props;
  const text = useText();
  const common = useCommonText();
  const query = useEntity(props.index, String(props.otherId));
  const confirm = (other: Entity): void => {
    props.onChange(merge(keysOf(entity, definition), keysOf(other, definition), entity.links));
    onClose();
  };
  return (
    <Dialog title={text.mergeTitle} wide onClose={onClose}>
      <NeedsName>
        <p className="help">{text.mergeHelp}</p>
        <Loaded query={query}>
          {(other) => (
            <>
              <Comparison
                left={`${text.entity(entity.entity)} · ${common.rows(entity.size)}`}
                right={`${text.entity(other.entity)} · ${common.rows(other.size)}`}
                lines={linesOfRows(entity.merged, other.merged, definition)}
              />
              <footer>
                <Button onClick={onClose}>{common.cancel}</Button>
                <Button look="primary" icon={Merge} onClick={() => confirm(other)}>
                  {text.merge}
                </Button>
              </footer>
            </>
          )}
        </Loaded>
      </NeedsName>
    </Dialog>
  );
}

function SplitDialog(props: Props & { leaving: string[]; onClose: () => void }): ReactNode {
  const { definition, entity, leaving, onClose } = props;
  const text = useText();
  const common = useCommonText();
  const confirm = (): void => {
    const staying = keysOf(entity, definition).filter((key) => !leaving.includes(key));
    props.onChange(split(leaving, staying, entity.links));
    onClose();
  };
  return (
    <Dialog title={text.splitTitle(leaving.length)} wide onClose={onClose}>
      <NeedsName>
        <p className="help">{text.splitHelp}</p>
        <Members
          definition={definition}
          rows={entity.rows.filter((row) => leaving.includes(cellOf(row, definition.key)))}
        />
        <footer>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button look="primary" icon={Split} onClick={confirm}>
            {text.split}
          </Button>
        </footer>
      </NeedsName>
    </Dialog>
  );
}

export function EntityView(props: Props): ReactNode {
  const { definition, entity } = props;
  const text = useText();
  const [ticked, setTicked] = useState<string[]>([]);
  const [splitting, setSplitting] = useState(false);
  const [mergingWith, setMergingWith] = useState<number>();
  const keys = keysOf(entity, definition);
  const picked = ticked.filter((key) => keys.includes(key));
  const canSplit = keys.length > 1;
  return (
    <>
      <Card title={text.entity(entity.entity)} help={text.merged}>
        <Facts
          facts={definition.header.map((name) => [name, cellOf(entity.merged, name) || "–"])}
        />
      </Card>
      <Card
        title={text.members}
        help={canSplit ? text.membersHelp(keys.length, entity.size) : undefined}
        actions={
          canSplit && (
            <Button
              icon={Split}
              disabled={picked.length === 0 || picked.length === keys.length}
              onClick={() => setSplitting(true)}
            >
              {text.split}
            </Button>
          )
        }
      >
        <Members
          definition={definition}
          rows={entity.rows}
          picked={picked}
          onPick={canSplit ? setTicked : undefined}
        />
      </Card>
      <div className="two-columns">
        <Links {...props} picked={picked} onForget={(link) => props.onChange(forget(link))} />
        <div className="stack">
          <Neighbours {...props} onMerge={setMergingWith} />
          <History entity={entity} />
        </div>
      </div>
      {splitting && <SplitDialog {...props} leaving={picked} onClose={() => setSplitting(false)} />}
      {mergingWith && (
        <MergeDialog {...props} otherId={mergingWith} onClose={() => setMergingWith(undefined)} />
      )}
    </>
  );
}
