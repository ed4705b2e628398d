package dataset

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// CommentsPerArticle is the mean of a forum to move in.
	CommentsPerArticle = 3

	articlesPerUser, oldBoards = 20, 20
	oldForumYears              = 20
	// stride is a prime, so stepping by it meets every row once, and in no order.
	stride = 15_485_863
)

// oldForum is the CSV files of a forum to move in, with 20 years of posts up to now.
type oldForum struct {
	Articles int
	now      time.Time
	prose    prose
}

// WriteOldForum writes the files into a folder. No file is in the order of its IDs, times or threads.
func WriteOldForum(folder string, articles int) error {
	f := oldForum{Articles: articles, now: time.Now(), prose: newProse(newRandom())}
	return errors.Join(
		writeCSV(folder, "users", "id,handle,email,password_hash,created_at", f.users(), func(n int) []string {
			return []string{strconv.Itoa(n), Handle(n), Handle(n) + "@example.com", lockedHash, f.time(0, 0)}
		}),
		writeCSV(folder, "boards", "id,name", oldBoards, func(n int) []string { return []string{strconv.Itoa(n), Topic(n)} }),
		writeCSV(folder, "articles", "id,board_id,author_id,title,body,format,created_at,views,likes,old_url", articles, f.article),
		writeCSV(folder, "comments", "id,article_id,parent_id,author_id,body,format,created_at", articles*CommentsPerArticle, f.comment),
	)
}

func writeCSV(folder, name, header string, rows int, row func(number int) []string) error {
	file, err := os.Create(filepath.Join(folder, name+".csv"))
	if err != nil {
		return err
	}
	w := csv.NewWriter(file)
	err = w.Write(strings.Split(header, ","))
	for i := 0; i < rows && err == nil; i++ {
		err = w.Write(row(1 + i*stride%rows))
	}
	w.Flush()
	return cmp.Or(err, w.Error(), file.Close())
}

func (f oldForum) users() int { return max(1, f.Articles/articlesPerUser) }

func (f oldForum) author() string { return strconv.Itoa(1 + f.prose.random.IntN(f.users())) }

func (f oldForum) time(article int, later time.Duration) string {
	const span = oldForumYears * 365 * day
	return f.now.Add(-day - span + span/time.Duration(f.Articles)*time.Duration(article) + later).UTC().Format(time.DateTime)
}

// article is HTML, text and Markdown in turn.
func (f oldForum) article(n int) []string {
	body, format := f.prose.around(medianBody), []string{"html", "text", "markdown"}[n%3]
	if format == "html" {
		body = "<p>" + strings.ReplaceAll(body, ". ", ".</p>\n<p>") + " <b>" + f.prose.text(10) + "</b></p>"
	}
	return []string{
		strconv.Itoa(n), strconv.Itoa(1 + n%oldBoards), f.author(), f.prose.text(40), body, format, f.time(n, 0),
		strconv.Itoa(1 + f.prose.random.IntN(2000)), strconv.Itoa(max(0, f.prose.random.IntN(8)-4)), fmt.Sprintf("/board.php?board=%d&article=%d", 1+n%oldBoards, n),
	}
}

// comment puts six on every other article, of which the second and the fifth are replies.
func (f oldForum) comment(n int) []string {
	const perThread = 2 * CommentsPerArticle
	article, place, parent := 1+(n-1)/perThread*2, (n-1)%perThread, 0
	if place%3 == 1 {
		parent = n - 1
	}
	return []string{
		strconv.Itoa(n), strconv.Itoa(article), strconv.Itoa(parent), f.author(), f.prose.around(medianComment), "text", f.time(article, time.Duration(1+place)*time.Hour),
	}
}
