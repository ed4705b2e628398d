import { Eye, Heart, MessageCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useLanguage } from "../i18n";

const icons = { likes: <Heart />, comments: <MessageCircle />, views: <Eye /> };

/** A count, or a dash while its service is down. */
export function Count({ of, value }: { of: keyof typeof icons; value: number | null }): ReactNode {
  const { t, language } = useLanguage();
  return (
    <span className={`count ${of}${value ? " some" : ""}`} title={t[of]}>
      {icons[of]}
      <span className="unseen">{t[of]} </span>
      {value?.toLocaleString(language, { notation: value < 10_000 ? "standard" : "compact" }) ?? "–"}
    </span>
  );
}
