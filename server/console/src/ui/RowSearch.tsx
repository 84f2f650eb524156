import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import { useState, type ReactNode, type Ref } from "react";
import { cellOf, summaryOf } from "../api/columns";
import { useSuggestions } from "../api/service";
import type { Definition, Suggestion } from "../api/types";
import { useCommonText } from "../language/common";
import { Failure } from "./States";

/** A box that offers the rows of an index as one types. */
export function RowSearch(props: {
  index: string;
  definition: Definition;
  label: string;
  inputRef?: Ref<HTMLInputElement>;
  onPick: (suggestion: Suggestion) => void;
}): ReactNode {
  const common = useCommonText();
  const [text, setText] = useState("");
  const { data: items = [], error, isFetching } = useSuggestions(props.index, text);
  const box = useCombobox({
    items,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: () => "",
    // Leaving the box is no choice.
    onSelectedItemChange({ selectedItem, type }) {
      if (!selectedItem || type === useCombobox.stateChangeTypes.InputBlur) return;
      setText("");
      props.onPick(selectedItem);
    },
  });
  const open = box.isOpen && text.trim() !== "";
  return (
    <div className="row-search">
      <div className="search">
        <Search />
        <input
          {...box.getInputProps({
            ref: props.inputRef,
            "aria-label": props.label,
            "aria-labelledby": undefined,
            placeholder: props.label,
            // At once and not through the library's effect, which would break up Hangul as it is
            // being composed.
            onChange: (event) => setText((event.target as HTMLInputElement).value),
          })}
        />
      </div>
      <div className="menu" hidden={!open || (isFetching && items.length === 0)}>
        <ul {...box.getMenuProps({ "aria-label": props.label, "aria-labelledby": undefined })}>
          {open &&
            items.map((item, index) => (
              <li
                key={index}
                className={index === box.highlightedIndex ? "active" : undefined}
                {...box.getItemProps({ item, index })}
              >
                <span>{summaryOf(item.row, props.definition)}</span>
                <small>{cellOf(item.row, props.definition.key)}</small>
              </li>
            ))}
        </ul>
        <Failure error={error} />
        {!error && items.length === 0 && <p className="help">{common.nothingFound}</p>}
      </div>
    </div>
  );
}
