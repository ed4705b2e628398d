package csvfiles_test

import (
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"madang/cmd/madang/forum"
	"madang/cmd/madang/forum/csvfiles"
	"madang/cmd/madang/forum/forumtest"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
)

var seoul = time.FixedZone("", 9*60*60)

var clean = forumtest.Files{
	"users.csv":  "id,handle,display_name,role,banned,created_at\n1,minji,\"김, 민지\",moderator,false,2004-01-02 03:04:00\n2,jun,,,true,\n",
	"boards.csv": "id,name,readers\nfree,똠방 자유,members\n",
	"articles.csv": "id,board_id,author_id,title,body,created_at,edited_at,views,hidden\n" +
		"10,free,1,첫 글,\"a \"\"quote\"\"; a, b\nC:\\new\tend\",2005-03-01 21:05:00,,1234,false\n11,free,,,second,2015-03-01 09:05:00,2015-03-02 09:05:00,,true\n",
	"comments.csv": "id,article_id,parent_id,author_id,body,created_at\n7,10,,2,top,2005-03-02 09:05:00\n8,10,7,1,reply,2005-03-02 09:05:00\n",
	"likes.csv":    "user_id,article_id,comment_id\n2,10,\n1,,7\n",
	"follows.csv":  "follower_id,followed_id\n2,1\n",
}

func load(t *testing.T, files forumtest.Files, options csvfiles.Options) (forumtest.Loaded, error) {
	options.Zone = seoul
	return forumtest.Load(t, csvfiles.Reader(files.Write(t), options), forum.Options{})
}

func eachFile(change func(string) string) forumtest.Files {
	files := forumtest.Files{}
	for name, content := range clean {
		files[name] = change(content)
	}
	return files
}

// rewritten saves each file again with a separator, after a change to its rows.
func rewritten(separator rune, change func(rows [][]string)) forumtest.Files {
	return eachFile(func(content string) string {
		rows, _ := csv.NewReader(strings.NewReader(content)).ReadAll()
		if change != nil {
			change(rows)
		}
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma = separator
		_ = w.WriteAll(rows)
		return out.String()
	})
}

func eachValue(change func(column, value string) string) forumtest.Files {
	return rewritten(',', func(rows [][]string) {
		for _, row := range rows[1:] {
			for i := range row {
				row[i] = change(rows[0][i], row[i])
			}
		}
	})
}

func swapped(pairs ...string) forumtest.Files {
	return eachValue(func(_, value string) string {
		if at := slices.Index(pairs, value); at%2 == 0 {
			return pairs[at+1]
		}
		return value
	})
}

func times(spell func(time.Time) string) forumtest.Files {
	return eachValue(func(_, value string) string {
		if at, err := time.ParseInLocation(time.DateTime, value, seoul); err == nil {
			return spell(at)
		}
		return value
	})
}

func timesAs(layout string, zone *time.Location) forumtest.Files {
	return times(func(at time.Time) string { return at.In(zone).Format(layout) })
}

func headers(change func(string) string) forumtest.Files {
	return eachFile(func(content string) string {
		header, rows, _ := strings.Cut(content, "\n")
		return change(header) + "\n" + rows
	})
}

func encoded(encode func(string) (string, error)) forumtest.Files {
	return eachFile(func(content string) string {
		content, _ = encode(content)
		return content
	})
}

func fromMySQL() forumtest.Files {
	return eachFile(func(content string) (out string) {
		rows, _ := csv.NewReader(strings.NewReader(content)).ReadAll()
		for _, row := range rows {
			out += strings.NewReplacer("\x01", "\t", `\`, `\\`, "\n", "\r"+`\n`, "\t", `\t`).Replace(strings.Join(row, "\x01")) + "\n"
		}
		return out
	})
}

func with(name, content string) forumtest.Files {
	files := maps.Clone(clean)
	files[name] = content
	return files
}

func replacing(name, old, replacement string) forumtest.Files {
	return with(name, strings.Replace(clean[name], old, replacement, 1))
}

func TestFilesAsToolsSaveThemGiveTheSameSite(t *testing.T) {
	t.Parallel()
	want, err := load(t, clean, csvfiles.Options{})
	require.NoError(t, err)
	first := forumtest.All[*article.Record](want)[0]
	require.Equal(t, "a \"quote\"; a, b\nC:\\new\tend", first.Body)
	require.Equal(t, time.Date(2005, time.March, 1, 12, 5, 0, 0, time.UTC), *first.CreatedAt)
	require.Len(t, forumtest.All[*comment.Record](want), 2)

	for name, variant := range map[string]struct {
		files   forumtest.Files
		options csvfiles.Options
	}{
		"a byte-order mark":   {files: eachFile(func(s string) string { return "\ufeff" + s })},
		"CRLF":                {files: eachFile(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") })},
		"no last line break":  {files: eachFile(func(s string) string { return strings.TrimSuffix(s, "\n") })},
		"semicolons":          {files: rewritten(';', nil)},
		"tabs":                {files: rewritten('\t', nil)},
		"a title":             {files: eachFile(func(s string) string { return "sep=,\nOur \"forum\", as of today\n,,,\n\n" + s })},
		"empty rows":          {files: eachFile(func(s string) string { return strings.Replace(s, "\n", "\n\n,,,\n , \n", 1) + ",,\n" })},
		"a repeated header":   {files: headers(func(h string) string { return h + "\n" + h })},
		"capitals and spaces": {files: headers(func(h string) string { return strings.NewReplacer("_", " ", ",", " ,").Replace(strings.ToUpper(h)) })},
		"an empty last column": {files: rewritten(',', func(rows [][]string) {
			for i := range rows {
				rows[i] = append(rows[i], "")
			}
		})},
		"rows in reverse": {files: rewritten(',', func(rows [][]string) { slices.Reverse(rows[1:]) })},
		"columns in reverse": {files: rewritten(',', func(rows [][]string) {
			for _, row := range rows {
				slices.Reverse(row)
			}
		})},
		"NULL":                {files: swapped("", "NULL")},
		`\N`:                  {files: swapped("", `\N`)},
		"0 for no parent":     {files: replacing("comments.csv", "7,10,,", "7,10,0,")},
		"a date of zeros":     {files: replacing("users.csv", "true,", "true,0000-00-00 00:00:00")},
		"1970 for no edit":    {files: replacing("articles.csv", "00,,1234", "00,0,1234")},
		"TRUE":                {files: swapped("true", "TRUE", "false", "FALSE", "moderator", "Moderator", "members", "MEMBERS")},
		"1":                   {files: swapped("true", "1", "false", "0")},
		"Y":                   {files: swapped("true", "Y", "false", "N")},
		"numbers as floats":   {files: replacing("comments.csv", "8,10,7,1,", "8,10.0,7.0, 1 ,")},
		"times in UTC":        {files: timesAs(time.RFC3339, time.UTC)},
		"times of PostgreSQL": {files: timesAs("2006-01-02 15:04:05.000000-07", time.FixedZone("", -5*60*60))},
		"times of Rails":      {files: timesAs("2006-01-02 15:04:05 MST", time.UTC)},
		"times of a sheet":    {files: times(func(at time.Time) string { return strings.Replace(at.Format("2006/1/2 15:04"), " 0", " ", 1) })},
		"times of a Korean one": {files: times(func(at time.Time) string {
			return strings.NewReplacer("AM", "오전", "PM", "오후").Replace(at.Format("2006-01-02 PM 3:04:05"))
		})},
		"Unix seconds":  {files: times(func(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) })},
		"UTF-16":        {files: encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String)},
		"cp949":         {encoded(korean.EUCKR.NewEncoder().String), csvfiles.Options{Encoding: "CP949"}},
		"mysql --batch": {fromMySQL(), csvfiles.Options{Backslashes: csvfiles.Escapes}},
	} {
		got, err := load(t, variant.files, variant.options)
		if assert.NoError(t, err, name) {
			assert.Equal(t, want.Site(t), got.Site(t), name)
			assert.Equal(t, want.Report, got.Report, name)
		}
	}
}

func TestWhatIsAmbiguousOrBrokenIsRefusedWithItsFileLineAndCause(t *testing.T) {
	t.Parallel()
	without := maps.Clone(clean)
	delete(without, "boards.csv")
	for want, files := range map[string]forumtest.Files{
		`^boards.csv is missing`:                                             without,
		`^boards.csv, line 1: the file is empty`:                             with("boards.csv", ""),
		`^articles.csv, line 2: the header lacks the column body$`:           with("articles.csv", "Articles\n"+strings.Replace(clean["articles.csv"], "body", "text", 1)),
		`^users.csv, line 1: the header has the column handle twice`:         replacing("users.csv", "display_name", "Handle"),
		`^likes.csv, line 2: the file has neither the column article_id`:     with("likes.csv", "user_id,post\n1,10\n"),
		`^comments.csv, line 3: the ID "7" is also that of line 2`:           replacing("comments.csv", "8,10", "7,10"),
		`^users.csv, line 3: id is empty`:                                    replacing("users.csv", "2,jun", "NULL,jun"),
		`^articles.csv, line 4: created_at is empty`:                         replacing("articles.csv", "2015-03-01 09:05:00", "0000-00-00"),
		`^articles.csv, line 4: created_at is "01/03/2015", and must be`:     replacing("articles.csv", "2015-03-01 09:05:00", "01/03/2015"),
		`^articles.csv, line 4: created_at is "20150301"`:                    replacing("articles.csv", "2015-03-01 09:05:00", "20150301"),
		`^articles.csv, line 4: created_at is "42064.38"`:                    replacing("articles.csv", "2015-03-01 09:05:00", "42064.38"),
		`^articles.csv, line 4: created_at is "1425168300000"`:               replacing("articles.csv", "2015-03-01 09:05:00", "1425168300000"),
		`^articles.csv, line 4: created_at is "2015-02-30"`:                  replacing("articles.csv", "2015-03-01 09:05:00", "2015-02-30"),
		`^articles.csv, line 2: views is "1.234"`:                            replacing("articles.csv", "1234", "1.234"),
		`^articles.csv, line 4: hidden is "secret"`:                          replacing("articles.csv", "true", "secret"),
		`^boards.csv, line 2: readers is "level 5", .* everyone, members,`:   replacing("boards.csv", "members", "level 5"),
		`^articles.csv, line 4: the row has 10 values and the header has 9`:  replacing("articles.csv", "second", "sec,ond"),
		`^articles.csv, line 4: the row has 8 values`:                        replacing("articles.csv", ",,true", ",true"),
		`^comments.csv, line 2: a quote is out of place`:                     replacing("comments.csv", "top", `"top`),
		`^comments.csv, line 2: the row is longer than 32 MiB`:               replacing("comments.csv", "top", `"`+strings.Repeat("line\n", 7<<20)),
		`^comments.csv, line 2: a quote here takes in .* other rows`:         with("comments.csv", "id\tbody\tarticle_id\tcreated_at\n7\t\"So\t10\t2005-03-02\n8\t27\"\t10\t2005-03-02\n"),
		`^comments.csv, line 3: a backslash here may be`:                     replacing("comments.csv", "reply", "\"one\\\ntwo\""),
		`^users.csv, line 1: lines end in CR alone`:                          eachFile(func(s string) string { return strings.ReplaceAll(s, "\n", "\r") }),
		`^users.csv, line 2: the text is not UTF-8.* --encoding`:             encoded(korean.EUCKR.NewEncoder().String),
		`^articles.csv, line 2: a quote is out of place.* --backslashes`:     fromMySQL(),
		`^comments.csv, line 3: the quotes here may be text`:                 with("comments.csv", strings.Replace(quotedHello, "top", `C:\Users`, 1)),
		`^comments.csv, line 3: the quotes here may be .*--backslashes esc`:  with("comments.csv", quotedHello),
		`^comments.csv, line 2: a backslash here may be .*--backslashes esc`: with("comments.csv", "id\tarticle_id\tbody\tcreated_at\n7\t10\ta\\nb\t2005-03-02\n"),
	} {
		_, err := load(t, files, csvfiles.Options{})
		if assert.Error(t, err, want) {
			assert.Regexp(t, want, err.Error())
		}
	}
}

const quotedHello = "id\tarticle_id\tcreated_at\tbody\n7\t10\t2005-03-02\ttop\n8\t10\t2005-03-03\t\"Hello\"\n"

func TestQuotesAmongTabsAreReadAsTheFlagOrTheFileSays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		comments    string
		backslashes csvfiles.Backslashes
		want        string
	}{
		"a client's":           {quotedHello, csvfiles.Escapes, `"Hello"`},
		"a spreadsheet's":      {quotedHello, csvfiles.Text, "Hello"},
		"a quoted header":      {strings.Replace(quotedHello, "body", `"body"`, 1), csvfiles.Unknown, "Hello"},
		"a doubled quote":      {strings.Replace(quotedHello, "top", `"a 27"" screen"`, 1), csvfiles.Unknown, "Hello"},
		"a value of two lines": {strings.Replace(quotedHello, "top", "\"one\ntwo\"", 1), csvfiles.Unknown, "Hello"},
	} {
		files := forumtest.Files{
			"users.csv": "id\thandle\n", "boards.csv": "id\tname\n1\tFree\n", "comments.csv": c.comments,
			"articles.csv": "id\tboard_id\tbody\tcreated_at\n10\t1\tFirst\t2005-03-01\n",
		}
		got, err := load(t, files, csvfiles.Options{Backslashes: c.backslashes})
		require.NoError(t, err, name)
		assert.Equal(t, c.want, forumtest.All[*comment.Record](got)[1].Body, name)
	}
}

func withName(name string) forumtest.Files {
	return forumtest.Files{
		"users.csv":  "id,handle,display_name\n1,jun,Jun\n2,renee," + name + "\n",
		"boards.csv": "id,name\n", "articles.csv": "id,board_id,body,created_at\n",
	}
}

// marked is withName, saved with the byte-order mark of UTF-8.
func marked(name string) forumtest.Files {
	files := withName(name)
	files["users.csv"] = "\ufeff" + files["users.csv"]
	return files
}

func TestTextThatTheNamedEncodingWouldGarbleIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		encoding, want string
		files          forumtest.Files
	}{
		{"cp949", "users.csv, line 2: the text is not cp949", clean},
		{"cp1252", "users.csv, line 3: the text may be UTF-8 or cp1252", withName("Renée")},
		{"latin2", "users.csv, line 3: the text may be UTF-8 or latin2", withName("Renée")},
		{"cp949", "users.csv, line 3: the text may be UTF-8 or cp949", withName("Renée")},
		{"shift_jis", "users.csv, line 3: the text may be UTF-8 or shift_jis", withName("すすむ")},
		{"cp1252", "users.csv, line 4: the text is not UTF-8, but most of the file is", withName("Renée\n3,zoe,Zo\xc3\n4,leo,Léo")},
		{"cp1252", "users.csv, line 3: the text is not UTF-8, as the file's byte-order mark says", marked("Ren\xe9e")},
		{"klingon", `--encoding "klingon" is not known`, clean},
	} {
		_, err := load(t, c.files, csvfiles.Options{Encoding: c.encoding})
		assert.ErrorContains(t, err, c.want)
	}
}

func TestTextThatCannotBeMisreadAsUTF8IsDecoded(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		encoding, want string
		files          forumtest.Files
	}{
		{"cp1252", "Renée", withName("Ren\xe9e")},
		{"cp1252", "RenÃ©e", withName("Ren\xc3\xa9e\n3,zoe,Zo\xeb")}, // As the old forum showed it.
		{"iso-2022-jp", "山田", withName("\x1b$B;3ED\x1b(B")},
		{"cp949", "책", marked("책")},
		{"cp949", "a\ufffdb", marked("a\ufffdb")},
	} {
		got, err := load(t, c.files, csvfiles.Options{Encoding: c.encoding})
		require.NoError(t, err, c.want)
		assert.Equal(t, c.want, forumtest.All[*account.UserRecord](got)[1].DisplayName)
	}
}

func TestUnknownColumnsAndFilesAreNamed(t *testing.T) {
	t.Parallel()
	files := with("boards.csv", "id,name,colour,Sort order\nfree,Free,red,1\n")
	files["replies.csv"], files["Follows.CSV"], files["likes.csv"] = "", files["follows.csv"], ""
	delete(files, "follows.csv")
	got, err := load(t, files, csvfiles.Options{})
	require.NoError(t, err)
	assert.Contains(t, got.Report, `boards.csv, line 1: ["colour" "Sort order"]`)
	assert.Contains(t, got.Report, `["replies.csv"]`)
	assert.Regexp(t, `Follows +1\n`, got.Report)
}
