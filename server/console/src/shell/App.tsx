import { CloudOff, KeyRound } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { changeToken, queryClient } from "../api/cache";
import { codeOf, token } from "../api/request";
import { useMe } from "../api/service";
import { CleansePage } from "../cleanse/CleansePage";
import { ResultPage } from "../cleanse/ResultPage";
import { EntitiesPage } from "../entities/EntitiesPage";
import { CreatePage } from "../indexes/CreatePage";
import { IndexesPage } from "../indexes/IndexesPage";
import { IndexPage } from "../indexes/IndexPage";
import { ReviewPage } from "../review/ReviewPage";
import { Prompt } from "../ui/Forms";
import { Empty, Failure, Loaded } from "../ui/States";
import { Sidebar } from "./Sidebar";
import { useText } from "./text";

function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/cleanse" component={CleansePage} />
      <Route path="/cleanse/result" component={ResultPage} />
      <Route path="/review/:index?">{({ index }) => <ReviewPage index={index} />}</Route>
      <Route path="/entities/:index?/:id?">
        {({ index, id }) => <EntitiesPage index={index} id={id} />}
      </Route>
      <Route path="/indexes" component={IndexesPage} />
      {/* No index's name has a "+". */}
      <Route path={/^\/indexes\/\+new$/} component={CreatePage} />
      <Route path="/indexes/:name">{({ name }) => <IndexPage key={name} name={name} />}</Route>
      <Redirect to="/cleanse" replace />
    </Switch>
  );
}

function SignIn({ refusal }: { refusal: Error }): ReactNode {
  const text = useText();
  return (
    <div className="page sign-in">
      <Empty icon={KeyRound} title={text.needsToken} help={text.needsTokenHelp}>
        <Prompt
          label={text.token}
          submit={text.signIn}
          input={{ type: "password", autoComplete: "off", pattern: " *[!-~]+ *" }}
          onSubmit={changeToken}
        />
        {token.get() && <Failure error={refusal} />}
      </Empty>
    </div>
  );
}

export function App(): ReactNode {
  const text = useText();
  const me = useMe();
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const offline = codeOf(me.error) === "OFFLINE";

  // When the server is back it may be a new one, which has none of the files.
  useEffect(() => {
    if (offline) return () => void queryClient.invalidateQueries();
  }, [offline]);

  // A new page is read, and tabbed through, from its top.
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location]);

  return (
    <div className="shell">
      <button className="skip-link" onClick={() => main.current?.focus()}>
        {text.skip}
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        {offline && (
          <p className="offline" role="alert">
            <CloudOff /> {text.offline}
          </p>
        )}
        {me.error && codeOf(me.error) === "UNAUTHENTICATED" ? (
          <SignIn refusal={me.error} />
        ) : me.data ? (
          <Pages />
        ) : (
          <div className="page">{!offline && <Loaded query={me}>{() => null}</Loaded>}</div>
        )}
      </main>
    </div>
  );
}
