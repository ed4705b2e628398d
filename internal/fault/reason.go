package fault

// Reason says why a request failed, in a word that a front end can translate. It implies a Code.
type Reason struct {
	word string
	code Code
}

// String is the value of extensions.reason.
func (r Reason) String() string { return r.word }

// LimitReason is a reason that comes with a number. It is a type of its own, so that an error cannot
// be made from it without that number.
type LimitReason struct{ reason Reason }

// The words are public API: add to them, but never rename one or change its code. A test holds the
// table in docs/api.md to this list.
var (
	Blank           = define(BadUserInput, "BLANK")
	Required        = define(BadUserInput, "REQUIRED")
	TooShort        = defineLimit(BadUserInput, "TOO_SHORT")
	TooLong         = defineLimit(BadUserInput, "TOO_LONG")
	TooSmall        = defineLimit(BadUserInput, "TOO_SMALL")
	TooLarge        = defineLimit(BadUserInput, "TOO_LARGE")
	TooMany         = defineLimit(BadUserInput, "TOO_MANY")
	TooDeep         = defineLimit(BadUserInput, "TOO_DEEP")
	BadCharacters   = define(BadUserInput, "BAD_CHARACTERS")
	MixedScripts    = define(BadUserInput, "MIXED_SCRIPTS")
	MixedDirections = define(BadUserInput, "MIXED_DIRECTIONS")
	BadURL          = define(BadUserInput, "BAD_URL")
	BadDate         = define(BadUserInput, "BAD_DATE")
	BadCursor       = define(BadUserInput, "BAD_CURSOR")
	BadLanguage     = define(BadUserInput, "BAD_LANGUAGE")
	BadEmail        = define(BadUserInput, "BAD_EMAIL")
	BadLink         = define(BadUserInput, "BAD_LINK")
	Reserved        = define(BadUserInput, "RESERVED")
	WrongAnswer     = define(BadUserInput, "WRONG_ANSWER")
	WrongPassword   = define(BadUserInput, "WRONG_PASSWORD")
	NotFuture       = define(BadUserInput, "NOT_FUTURE")
	NotUndoable     = define(BadUserInput, "NOT_UNDOABLE")
	Yourself        = define(BadUserInput, "YOURSELF")
	InvalidRequest  = define(BadUserInput, "INVALID_REQUEST")

	UnsupportedFormat = define(BadUserInput, "UNSUPPORTED_FORMAT")
	DamagedImage      = define(BadUserInput, "DAMAGED_IMAGE")
	TooManyPixels     = defineLimit(BadUserInput, "TOO_MANY_PIXELS")

	SignedOut        = define(Unauthenticated, "SIGNED_OUT")
	WrongCredentials = define(Unauthenticated, "WRONG_CREDENTIALS")
	SessionEnded     = define(Unauthenticated, "SESSION_ENDED")

	Banned           = define(Forbidden, "BANNED")
	NotAuthor        = define(Forbidden, "NOT_AUTHOR")
	StaffOnly        = define(Forbidden, "STAFF_ONLY")
	AdminsOnly       = define(Forbidden, "ADMINS_ONLY")
	RoleTooLow       = define(Forbidden, "ROLE_TOO_LOW")
	Withheld         = define(Forbidden, "WITHHELD")
	Locked           = define(Forbidden, "LOCKED")
	Archived         = define(Forbidden, "ARCHIVED")
	StaffPostsOnly   = define(Forbidden, "STAFF_POSTS_ONLY")
	LastAdmin        = define(Forbidden, "LAST_ADMIN")
	SignUpClosed     = define(Forbidden, "SIGN_UP_CLOSED")
	NoMail           = define(Forbidden, "NO_MAIL")
	APIToken         = define(Forbidden, "API_TOKEN")
	ReadOnly         = define(Forbidden, "READ_ONLY")
	InviteNeeded     = define(Forbidden, "INVITE_NEEDED")
	Blocked          = define(Forbidden, "BLOCKED")
	NoUploads        = define(Forbidden, "NO_UPLOADS")
	OriginNotAllowed = define(Forbidden, "ORIGIN_NOT_ALLOWED")

	NoArticle = define(NotFound, "NO_ARTICLE")
	NoComment = define(NotFound, "NO_COMMENT")
	NoBoard   = define(NotFound, "NO_BOARD")
	NoUser    = define(NotFound, "NO_USER")
	NoSession = define(NotFound, "NO_SESSION")
	NoInvite  = define(NotFound, "NO_INVITE")
	NoAction  = define(NotFound, "NO_ACTION")
	NoImage   = define(NotFound, "NO_IMAGE")
	Gone      = define(NotFound, "GONE")

	Taken           = define(Conflict, "TAKEN")
	EditedMeanwhile = define(Conflict, "EDITED_MEANWHILE")
	KeyReused       = define(Conflict, "KEY_REUSED")
	NotEmpty        = define(Conflict, "NOT_EMPTY")

	tooOften      = define(RateLimited, "TOO_OFTEN")
	allowanceUsed = define(RateLimited, "ALLOWANCE_USED")
	tooManyOpen   = defineLimit(RateLimited, "TOO_MANY_OPEN")

	OperationTooLarge = defineLimit(QueryTooCostly, "OPERATION_TOO_LARGE")
	RequestTooLarge   = defineLimit(QueryTooCostly, "REQUEST_TOO_LARGE")
	ResultTooLarge    = define(QueryTooCostly, "RESULT_TOO_LARGE")

	NotPersisted = define(PersistedQueryNotFound, "NOT_PERSISTED")

	busy        = define(Unavailable, "BUSY")
	outage      = define(Unavailable, "OUTAGE")
	storageFull = define(Unavailable, "STORAGE_FULL")
	Interrupted = define(Unavailable, "INTERRUPTED")
	ResultLost  = define(Unavailable, "RESULT_LOST")

	Bug = define(Internal, "BUG")
)

// defined holds every reason, and whether it has a limit.
var defined = map[Reason]bool{}

func define(code Code, word string) Reason {
	reason := Reason{word, code}
	defined[reason] = false
	return reason
}

func defineLimit(code Code, word string) LimitReason {
	reason := Reason{word, code}
	defined[reason] = true
	return LimitReason{reason}
}
