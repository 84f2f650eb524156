import { Check, Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCommonText } from "../language/common";
import { Button } from "./Controls";

export function Command({ command }: { command: string }): ReactNode {
  const common = useCommonText();
  const [copied, setCopied] = useState("");
  const copy = (): void =>
    void navigator.clipboard.writeText(command).then(() => setCopied(command));
  // Without TLS, only a page on this machine may use the clipboard. A click still selects it all.
  return (
    <div className="command">
      <code>{command}</code>
      {isSecureContext && (
        <Button icon={copied === command ? Check : Copy} onClick={copy}>
          {copied === command ? common.copied : common.copy}
        </Button>
      )}
    </div>
  );
}
