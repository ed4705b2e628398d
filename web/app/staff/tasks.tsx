// What staff can do, from a menu or from their own screens. It is loaded on demand.

import { ResetLinkDialog } from "../account/ResetLinkDialog";
import { fault, reasonOf } from "../api/errors";
import { graphql } from "../api/graphql";
import { send } from "../api/write";
import type { Person } from "../people/person";
import { openDialog } from "../ui/DialogHost";
import { toast } from "../ui/Toast";
import { inBatches } from "./actions";
import { BanDialog, HideDialog, MoveDialog, RoleDialog } from "./dialogs";
import { refresh } from "./refresh";
import { currentStaffText as text } from "./text";

const Approve = graphql(`mutation Approve($ids: [ID!]!, $versions: [Int!]) { approvePosts(postIds: $ids, expectedVersions: $versions) { action { id } } }`);
const Dismiss = graphql(`mutation Dismiss($id: ID!) { dismissReports(postId: $id) { action { id } } }`);
const SetLocked = graphql(`mutation SetLocked($id: ID!, $locked: Boolean!) { setArticleLocked(articleId: $id, locked: $locked) { article { id locked } } }`);
const SetPinned = graphql(`mutation SetPinned($id: ID!, $pinned: Boolean!) { setArticlePinned(articleId: $id, pinned: $pinned) { article { id pinned } } }`);
const LiftBan = graphql(`mutation LiftBan($id: ID!) { setUserBanned(userId: $id, banned: false) { user { id banned } } }`);

/** Writes for each item in turn. Even if one fails, the screen shows what the others did. */
async function forEach<Item>(items: Item[], write: (item: Item) => Promise<unknown>, done: string): Promise<void> {
  try {
    for (const item of items) await write(item);
    toast(done);
  } finally {
    refresh();
  }
}

/** Give it the versions that are on the screen. A post that has been edited since is not approved unread. */
export function approve(posts: { id: string; version: number }[]): Promise<void> {
  const write = (batch: typeof posts): Promise<unknown> =>
    send(Approve, { ids: batch.map(({ id }) => id), versions: batch.map(({ version }) => version) }).catch((error: unknown) => {
      throw reasonOf(error) === "EDITED_MEANWHILE" ? fault("EDITED_UNREAD") : error;
    });
  return forEach(inBatches(posts), write, text().approved(posts.length));
}

export function dismiss(ids: string[]): Promise<void> {
  return forEach(ids, (id) => send(Dismiss, { id }), text().dismissed(ids.length));
}

export function setLocked(id: string, locked: boolean): Promise<void> {
  return forEach([id], () => send(SetLocked, { id, locked }), locked ? text().didLock : text().didUnlock);
}

export function setPinned(id: string, pinned: boolean): Promise<void> {
  return forEach([id], () => send(SetPinned, { id, pinned }), pinned ? text().didPin : text().didUnpin);
}

export function liftBans(users: Person[]): Promise<void> {
  return forEach(users, ({ id }) => send(LiftBan, { id }), text().lifted(text().users(users.map(({ handle }) => handle))));
}

export function hide(ids: string[]): void {
  openDialog((close) => <HideDialog ids={ids} close={close} />);
}

/** For spammers the dialog begins with no end and everything hidden. */
export function ban(users: Person[], areSpammers = false): void {
  openDialog((close) => <BanDialog users={users} areSpammers={areSpammers} close={close} />);
}

export function move(id: string, from: string | undefined): void {
  openDialog((close) => <MoveDialog id={id} from={from} close={close} />);
}

export function changeRole(user: Person): void {
  openDialog((close) => <RoleDialog user={user} close={close} />);
}

export function makeResetLink(user: Person): void {
  openDialog((close) => <ResetLinkDialog user={user} close={close} />);
}
