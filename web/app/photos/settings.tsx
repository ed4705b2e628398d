import type { ReactNode } from "react";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { send } from "../api/write";
import ownIcon from "../icon.svg";
import { Avatar, Person } from "../people/person";
import { rereadFeatures, useFeatures } from "../session/features";
import { PictureSetting } from "./PictureSetting";
import { usePhotoText } from "./text";

const OwnAvatar = graphql(`query OwnAvatar { viewer { ...Person } }`, [Person]);
const SetAvatar = graphql(`mutation SetAvatar($url: String) { updateProfile(input: { avatarUrl: $url }) { user { id avatarUrl } } }`);
const SetLogo = graphql(`mutation SetLogo($url: String) { updateSite(input: { logoUrl: $url }) { site { logoUrl } } }`);

export function AvatarSetting(): ReactNode {
  const p = usePhotoText();
  const { takesUploads } = useFeatures();
  const user = useCurrent(useRead(OwnAvatar, {}, { fresh: true }).data?.viewer);
  return takesUploads && (
    <PictureSetting label={p.avatar} hint={p.avatarHint} isSet={!!user?.avatarUrl} save={(url) => send(SetAvatar, { url })}>
      {user ? <Avatar user={user} /> : <span className="preview-frame" />}
    </PictureSetting>
  );
}

export function LogoSetting(): ReactNode {
  const p = usePhotoText();
  const { takesUploads, logoUrl } = useFeatures();
  return takesUploads && (
    <PictureSetting label={p.logo} hint={p.logoHint} isSet={!!logoUrl} save={(url) => send(SetLogo, { url }).finally(rereadFeatures)}>
      <span className="preview-frame logo"><img src={logoUrl ?? ownIcon} alt="" /></span>
    </PictureSetting>
  );
}
