import { X } from "lucide-react";
import {
  useEffect,
  useId,
  useRef,
  useState,
  type InputHTMLAttributes,
  type ReactNode,
} from "react";
import { useCommonText } from "../language/common";
import { Button, Field, IconButton } from "./Controls";

export function Form(props: {
  className?: string;
  onSubmit: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className={props.className ?? "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

/** Asks for one line of text. */
export function Prompt(props: {
  label: string;
  submit: string;
  initial?: string;
  input?: InputHTMLAttributes<HTMLInputElement>;
  onSubmit: (text: string) => void;
}): ReactNode {
  const [text, setText] = useState(props.initial ?? "");
  return (
    <Form className="prompt" onSubmit={() => props.onSubmit(text.trim())}>
      <Field label={props.label}>
        <input
          required
          pattern=".*\S.*"
          {...props.input}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Button look="primary">{props.submit}</Button>
    </Form>
  );
}

/** Modal for as long as it is rendered. The browser keeps the focus in it, and closes it on Esc. */
export function Dialog(props: {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const common = useCommonText();
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className={props.wide ? "wide" : undefined}
      aria-labelledby={id}
      onClose={props.onClose}
    >
      <h2 id={id}>{props.title}</h2>
      <div className="stack">{props.children}</div>
      <IconButton icon={X} label={common.close} onClick={props.onClose} />
    </dialog>
  );
}
