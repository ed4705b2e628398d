import { type ReactNode, useEffect, useState } from "react";
import { Link } from "react-router";
import ownIcon from "../icon.svg";
import { useFeatures } from "../session/features";
import { useSession } from "../session/session";

/** The site's name and logo. The logo is also the icon of the browser's tab. */
export function Brand(): ReactNode {
  const { site } = useSession();
  const { logoUrl } = useFeatures();
  const [dead, setDead] = useState<string>();
  const logo = logoUrl && logoUrl !== dead ? logoUrl : ownIcon;
  useEffect(() => {
    document.querySelector("link[rel=icon]")?.setAttribute("href", logo);
  }, [logo]);
  return <Link className="brand" to="/"><img src={logo} alt="" onError={() => { if (logo === logoUrl) setDead(logo); }} /><span>{site.name}</span></Link>;
}
