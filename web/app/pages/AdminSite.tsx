import type { ReactNode } from "react";
import { fault } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { queries, useLoaded } from "../api/read";
import { request } from "../api/request";
import { send } from "../api/write";
import { DraftForm } from "../drafts/DraftForm";
import { Flag, flagOf, linesOf, textOfFlag } from "../drafts/settings";
import type { Fields } from "../drafts/store";
import { useText } from "../i18n";
import { LogoSetting } from "../photos/settings";
import { useRights } from "../session/rights";
import { recheckSession, useSession } from "../session/session";
import { useStaffText } from "../staff/text";
import { Select } from "../ui/choices";
import { Input, TextArea } from "../ui/Form";
import { Pending, Problem, useTitle } from "../ui/states";

const SiteFields = graphql(`
  fragment SiteFields on Site { name description language rules privacyPolicy signUp signUpQuestion signUpAnswers reviewNewMembers reviewWords }
`);
type Site = ResultOf<typeof SiteFields>;

const SiteSettings = graphql(`query SiteSettings { site { ...SiteFields } }`, [SiteFields]);
const UpdateSite = graphql(`mutation UpdateSite($input: UpdateSiteInput!) { updateSite(input: $input) { site { ...SiteFields } } }`, [SiteFields]);

const key = ["site settings"];
const languages = { en: "English", ko: "한국어" };

function fieldsOf(site: Site): Fields {
  return {
    name: site.name,
    description: site.description ?? "",
    language: site.language,
    rules: site.rules ?? "",
    privacyPolicy: site.privacyPolicy ?? "",
    signUp: site.signUp,
    signUpQuestion: site.signUpQuestion ?? "",
    signUpAnswers: site.signUpAnswers?.join("\n") ?? "",
    reviewNewMembers: textOfFlag(site.reviewNewMembers),
    reviewWords: site.reviewWords?.join("\n") ?? "",
  };
}

async function save(changes: Partial<Fields>): Promise<void> {
  const textOf = (field: string): string | null | undefined => (changes[field]?.trim() === "" ? null : changes[field]);
  const { updateSite } = await send(UpdateSite, {
    input: {
      name: textOf("name"),
      description: textOf("description"),
      language: changes.language,
      rules: textOf("rules"),
      privacyPolicy: textOf("privacyPolicy"),
      signUp: changes.signUp as Site["signUp"] | undefined,
      signUpQuestion: textOf("signUpQuestion"),
      signUpAnswers: linesOf(changes.signUpAnswers),
      reviewNewMembers: flagOf(changes.reviewNewMembers),
      reviewWords: linesOf(changes.reviewWords),
    },
  });
  // The site has no ID, so `facts` does not carry the answer to the form.
  if (updateSite.site) queries.setQueryData(key, { data: updateSite, at: performance.now() });
  recheckSession();
}

export function AdminSite(): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { isAdmin } = useRights();
  useTitle(t.siteSettings);
  if (viewer && !isAdmin) return <Problem error={fault("ADMINS_ONLY")} />;
  return (
    <>
      <header className="page-heading"><h1>{t.siteSettings}</h1></header>
      <div className="panel padded stack"><LogoSetting /><SiteForm /></div>
    </>
  );
}

function SiteForm(): ReactNode {
  const t = useText();
  const s = useStaffText();
  const query = useLoaded(key, () => request(SiteSettings, {}), { fresh: true });
  const site = query.data?.site;
  if (!site) return <Pending query={query} />;
  return (
    <DraftForm home={{ editor: "site", path: "/admin/site" }} saved={fieldsOf(site)} save={save} submitLabel={t.save}>
      {(bind) => (
        <>
          <Input label={t.name} dir="auto" {...bind("name")} />
          <TextArea label={t.description} hint={s.descriptionHint} rows={2} {...bind("description")} />
          <Select label={s.language} hint={s.languageHint} options={Object.entries({ [site.language]: site.language, ...languages })} {...bind("language")} />
          <TextArea label={t.rules} hint={s.policyHint} rows={5} {...bind("rules")} />
          <TextArea label={t.privacy} hint={s.policyHint} rows={5} {...bind("privacyPolicy")} />
          <h2 className="form-heading">{s.joining}</h2>
          <Select label={s.whoMaySignUp} options={Object.entries(s.signUpPolicies)} {...bind("signUp")} />
          <Input label={s.question} hint={s.questionHint} dir="auto" {...bind("signUpQuestion")} />
          <TextArea label={s.answers} hint={s.answersHint} rows={2} {...bind("signUpAnswers")} />
          <h2 className="form-heading">{s.review}</h2>
          <Flag label={s.reviewNewMembers} hint={s.reviewNewMembersHint} {...bind("reviewNewMembers")} />
          <TextArea label={s.reviewWords} hint={s.reviewWordsHint} rows={4} {...bind("reviewWords")} />
        </>
      )}
    </DraftForm>
  );
}
