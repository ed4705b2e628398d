import { type ReactNode, use, useEffect, useEffectEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { present } from "../api/request";
import { ThreadContext } from "../comments/context";
import { replace } from "../editor/Toolbar";
import { useText } from "../i18n";
import { useIsBlocked } from "../people/blocks";
import { Avatar, Name, Person } from "../people/person";
import { useSession } from "../session/session";
import { isComposing } from "../ui/Form";
import { rectOfCharacter } from "./caret";
import { matching, mentionAtCaret, type Typed } from "./matching";
import type { MentionProps } from "./Mentions";
import "./mentions.css";

const Followed = graphql(`query Followed { viewer { id following(first: 100) { nodes { ...Person } } } }`, [Person]);

/** The thread's people, or outside a thread those whom the writer follows. */
function useCandidates(): Person[] {
  const { viewer } = useSession();
  const isBlocked = useIsBlocked();
  const participants = use(ThreadContext)?.people;
  const followed = useRead(Followed, {}, { enabled: !participants }).data?.viewer?.following?.nodes;
  return present(participants ?? followed).filter((person) => person.id !== viewer?.id && !isBlocked(person));
}

/** The mention that is being typed. It only reads the box, as any change would break off a syllable that is being composed. */
function useTyped(box: MentionProps["box"]): Typed | undefined {
  const [typed, setTyped] = useState<Typed>();
  useEffect(() => {
    const read = (): void => { setTyped(box.current && box.current === document.activeElement ? mentionAtCaret(box.current) : undefined); };
    const listening = new AbortController();
    // On the document these come after React's own listeners. A render before those would put the box's old text back.
    for (const type of ["input", "selectionchange", "focusin", "focusout"]) document.addEventListener(type, read, { signal: listening.signal });
    read();
    return () => { listening.abort(); };
  }, [box]);
  return typed;
}

export function MentionList({ box }: MentionProps): ReactNode {
  const t = useText();
  const candidates = useCandidates();
  const typed = useTyped(box);
  const [dismissedAt, setDismissedAt] = useState<number>();
  if (!typed && dismissedAt !== undefined) setDismissedAt(undefined);
  const people = typed && typed.start !== dismissedAt ? matching(candidates, typed.text) : [];
  return (
    <div className="mentions">
      <span className="unseen" role="status">{people.length > 0 && t.mentionHint}</span>
      {typed && people.length > 0 && <Options box={box} start={typed.start} people={people} dismiss={() => { setDismissedAt(typed.start); }} />}
    </div>
  );
}

function complete(box: HTMLTextAreaElement | null, { handle }: Person): void {
  const typed = box && mentionAtCaret(box);
  if (typed) replace(box, typed.start, box.selectionEnd + (box.value[box.selectionEnd] === " " ? 1 : 0), `@${handle} `);
}

function Options({ box, start, people, dismiss }: MentionProps & { start: number; people: Person[]; dismiss: () => void }): ReactNode {
  const t = useText();
  const id = useId();
  const list = useRef<HTMLUListElement>(null);
  const [chosenId, setChosenId] = useState<string>();
  const active = Math.max(0, people.findIndex((person) => person.id === chosenId));
  const optionId = (index: number): string => `${id}-${String(index)}`;
  const activeId = optionId(active);

  const handleKey = useEffectEvent((event: KeyboardEvent) => {
    const person = people[active];
    if (!person || isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (event.key === "ArrowDown") setChosenId(people[(active + 1) % people.length]?.id);
    else if (event.key === "ArrowUp") setChosenId(people.at(active - 1)?.id);
    else if (event.key === "Enter" || event.key === "Tab") complete(box.current, person);
    else if (event.key === "Escape") dismiss();
    else return;
    event.preventDefault();
  });
  // The focus stays in the box, which tells a screen reader of the list and of the option that Enter would take.
  useEffect(() => {
    const element = box.current;
    const aria = Object.entries({ "aria-autocomplete": "list", "aria-controls": id, "aria-activedescendant": activeId });
    for (const [name, value] of aria) element?.setAttribute(name, value);
    element?.addEventListener("keydown", handleKey);
    return () => {
      for (const [name] of aria) element?.removeAttribute(name);
      element?.removeEventListener("keydown", handleKey);
    };
  }, [box, id, activeId]);
  useLayoutEffect(() => {
    if (box.current && list.current) placeUnder(list.current, box.current, start);
  }, [box, start]);

  const press = (person: Person): void => {
    // Leaving the box makes an input method finish its syllable, which it would otherwise type again after the handle.
    box.current?.blur();
    box.current?.focus();
    complete(box.current, person);
  };
  return (
    <ul id={id} ref={list} className="menu" role="listbox" aria-label={t.peopleToMention} onMouseDown={(event) => { event.preventDefault(); }}>
      {people.map((person, index) => (
        <li key={person.id} id={optionId(index)} className="item" role="option" aria-selected={index === active} onClick={() => { press(person); }}>
          <Avatar user={person} /><Name user={person} />
        </li>
      ))}
    </ul>
  );
}

/** Puts the list under a character of the box, and no further right than the box goes. */
function placeUnder(list: HTMLElement, box: HTMLTextAreaElement, index: number): void {
  const character = rectOfCharacter(box, index);
  const origin = list.parentElement?.getBoundingClientRect() ?? new DOMRect();
  list.style.top = `${String(character.bottom - origin.top)}px`;
  list.style.left = `${String(Math.min(character.left, box.getBoundingClientRect().right - list.offsetWidth) - origin.left)}px`;
  list.scrollIntoView({ block: "nearest" });
}
