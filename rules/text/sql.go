package text

import (
	"slices"
	"strings"
)

// Dialect says how a client reads quotes and comments.
type Dialect int

// The dialects.
const (
	Standard Dialect = iota // dollar quotes; no backslash escapes
	MySQL                   // backslash escapes, strings in double quotes, # comments
)

// maxNesting bounds how often a string is read again as SQL, which keeps the reader linear.
const maxNesting = 3

// SQL reads statements and a client's own commands. It also returns the shell text that the client would run.
func SQL(source string, dialect Dialect) (Impact, []string) {
	r := sqlReader{dialect: dialect}
	r.read(source)
	return r.impact, r.shell
}

type sqlReader struct {
	dialect Dialect
	nesting int
	impact  Impact
	shell   []string
}

func (r *sqlReader) note(impact Impact) { r.impact = max(r.impact, impact) }

// read judges each statement, and each parenthesis as it closes, so that no judgement has to look into one.
func (r *sqlReader) read(source string) {
	var tokens []token
	var opens []int
	lexer := sqlLexer{rest: source, dialect: r.dialect}
	for more := true; more; {
		var t token
		switch t, more = lexer.next(); {
		case t.word == "(":
			opens = append(opens, len(tokens))
		case t.word == ")" && len(opens) > 0:
			at := opens[len(opens)-1]
			tokens, opens = append(tokens[:at], r.enclosed(tokens[at:], at == 1 && tokens[0].word == "EXPLAIN")), opens[:len(opens)-1]
		case t.word == metaCommand:
			if r.meta(t.text); t.text == "gexec" {
				r.quotedCode(tokens)
			}
			fallthrough
		case !more, t.word == ";", t.word == "GO" && len(opens) == 0 && endsLine(lexer.rest):
			r.note(r.statement(tokens))
			tokens, opens = tokens[:0], opens[:0]
		case len(tokens) > 0 || t.word != "SYSTEM" || r.dialect != MySQL:
			tokens = append(tokens, t)
		default:
			line, _, _ := strings.Cut(lexer.rest, "\n")
			r.meta("!" + line)
			r.note(r.statement(words("SYSTEM " + line)))
			lexer.rest = lexer.rest[len(line):]
		}
	}
}

func endsLine(rest string) bool { return rest == "" || rest[0] == '\n' || rest[0] == '\r' }

func words(line string) []token {
	var tokens []token
	for _, word := range strings.Fields(line) {
		tokens = append(tokens, token{word: strings.ToUpper(word)})
	}
	return tokens
}

// enclosed judges what is in parentheses, and returns the token that stands for it.
func (r *sqlReader) enclosed(tokens []token, explained bool) token {
	if among(at(tokens, 0), " SELECT WITH INSERT UPDATE DELETE MERGE ") && len(tokens) > 1 {
		r.note(r.statement(tokens))
	} else if callsUnknown(tokens) {
		r.note(Changes)
	}
	switch {
	case explained && has(tokens, " ANALYZE ANALYSE "):
		return token{word: "ANALYZE"}
	case len(tokens) > 0 && always(tokens):
		return token{word: group, text: "TRUE"}
	case len(tokens) > 0 && tokens[0].word == literal:
		return token{word: group, text: tokens[0].text}
	}
	return token{word: group}
}

// quotedCode reads the strings of a statement that runs them.
func (r *sqlReader) quotedCode(tokens []token) {
	r.note(Changes)
	if r.nesting == maxNesting {
		return
	}
	r.nesting++
	for _, t := range tokens {
		r.read(t.text)
	}
	r.nesting--
}

func (r *sqlReader) meta(command string) {
	name, rest, _ := strings.Cut(command, " ")
	switch {
	case name == "":
	case name[0] == '!':
		r.shell = append(r.shell, command[1:])
		r.note(Changes)
	case name == "shell" || name == "system":
		r.shell = append(r.shell, rest)
		r.note(Changes)
	case name == "restore":
		r.note(Destroys)
	case strings.ContainsAny(rest, "`|"), name == "g" && rest != "":
		r.note(Changes)
	case name[0] == 'd' && len(strings.TrimRight(name, "+S")) <= 3, among(name, showingCommands):
		r.note(Reads)
	default:
		r.note(Changes)
	}
}

const showingCommands = " l l+ list x q quit exit c connect conninfo timing pset t a z g gx sf sf+ sv h ? echo encoding tables " +
	"schema fullschema indexes indices databases dbinfo dump mode header headers width nullvalue separator show help timer print "

func at(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].word
}

func find(tokens []token, list string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return among(t.word, list) })
}

func has(tokens []token, list string) bool { return find(tokens, list) >= 0 }

// body skips what leads up to a statement's verb: EXPLAIN ANALYZE, common table expressions, a block's control words.
func body(tokens []token) []token {
	first := at(tokens, 0)
	if among(first, " WITH BEGIN IF ELSE FOR WHILE DECLARE PREPARE ") || first == "EXPLAIN" && has(tokens, " ANALYZE ANALYSE ") {
		if i := find(tokens, " INSERT UPDATE DELETE MERGE DROP TRUNCATE ALTER CREATE EXECUTE EXEC GRANT REVOKE "); i > 0 && at(tokens, i-1) != "FOR" {
			return tokens[i:]
		}
		if i := find(tokens, " SELECT "); i > 0 {
			return tokens[i:]
		}
	}
	return tokens
}

func (r *sqlReader) statement(tokens []token) Impact {
	tokens = body(tokens)
	switch verb := at(tokens, 0); {
	case verb == "":
		return Empty
	case among(verb, " EXPLAIN SHOW DESCRIBE DESC HELP "):
		return Reads
	case among(verb, " GRANT REVOKE DENY SHUTDOWN KILL REASSIGN STOP "):
		return Disrupts
	case verb == "CREATE":
		return creation(tokens)
	case verb == "DROP" && among(at(tokens, 1), " TEMPORARY TEMP PREPARE "):
		return Changes
	case among(verb, " DROP TRUNCATE PURGE RESTORE "), dropsMidway(tokens):
		return Destroys
	case verb == "DELETE" || verb == "UPDATE":
		return rowChange(tokens)
	case verb == "ALTER":
		return alteration(tokens)
	case among(verb, " DO EXEC EXECUTE PREPARE "):
		r.quotedCode(tokens)
	case verb == "COPY" && has(tokens, " PROGRAM "):
		return Disrupts
	case verb == "RESET" && has(tokens, " MASTER SLAVE REPLICA BINARY "), verb == "INSERT" && at(tokens, 1) == "OVERWRITE":
		return Destroys
	case verb == "SET" && among(at(tokens, 1), " GLOBAL PERSIST PASSWORD CLUSTER "), verb == "SYSTEM" && has(tokens, " SHUTDOWN KILL STOP "):
		return Disrupts
	case verb == "PRAGMA" && len(tokens) <= 3 && among(at(tokens, 1), showingPragmas):
		return Reads
	case among(verb, " SELECT VALUES TABLE FROM SUMMARIZE USE BEGIN START COMMIT ROLLBACK END EXIT QUIT STATUS () "):
		return query(tokens)
	}
	return Changes
}

const showingPragmas = " TABLE_INFO TABLE_XINFO TABLE_LIST INDEX_LIST INDEX_INFO FOREIGN_KEY_LIST FOREIGN_KEY_CHECK DATABASE_LIST " +
	"INTEGRITY_CHECK QUICK_CHECK PAGE_COUNT COMPILE_OPTIONS "

// dropsMidway finds a destructive statement that follows another with no semicolon, as SQL Server allows.
func dropsMidway(tokens []token) bool {
	for i, t := range tokens {
		if (t.word == "DROP" || t.word == "TRUNCATE") && among(at(tokens, i+1), " TABLE DATABASE SCHEMA ") {
			return true
		}
	}
	i := find(tokens, " DELETE ")
	return i > 0 && at(tokens, i+1) == "FROM" && rowChange(tokens[i:]) == Destroys
}

func creation(tokens []token) Impact {
	switch {
	case at(tokens, 2) == "REPLACE" && among(at(tokens, 3), " TABLE DATABASE SCHEMA "):
		return Destroys
	case among(at(tokens, 1), " USER ROLE ") && has(tokens, " SUPERUSER "):
		return Disrupts
	}
	return Changes
}

func alteration(tokens []token) Impact {
	for i, t := range tokens {
		next := at(tokens, i+1)
		if t.word == "DROP" && !among(next, " DEFAULT NOT ") || t.word == "TRUNCATE" || t.word == "CLEAR" && next == "COLUMN" ||
			t.word == "DELETE" && next == "WHERE" {
			return Destroys
		}
	}
	if among(at(tokens, 1), " USER ROLE LOGIN SYSTEM DEFAULT ") || has(tokens, " OWNER DISABLE OFFLINE SINGLE_USER ") {
		return Disrupts
	}
	return Changes
}

func rowChange(tokens []token) Impact {
	where := find(tokens, " WHERE ")
	if where < 0 {
		return Destroys
	}
	condition := tokens[where+1:]
	if end := find(condition, " RETURNING ORDER LIMIT "); end >= 0 {
		condition = condition[:end]
	}
	if always(condition) {
		return Destroys
	}
	return Changes
}

// always reports whether a condition plainly holds for every row.
func always(condition []token) bool {
	holds, start := true, 0
	for i := 0; i <= len(condition); i++ {
		word := at(condition, i)
		if i < len(condition) && word != "AND" && word != "OR" {
			continue
		}
		holds, start = holds && trivial(condition[start:i]), i+1
		if word != "AND" {
			if holds {
				return true
			}
			holds = true
		}
	}
	return false
}

func trivial(term []token) bool {
	switch n := len(term); {
	case n == 1:
		return term[0].word == "TRUE" || term[0].text == "TRUE" || number(term[0].word) && term[0].word != "0"
	case n == 2:
		return term[0].word == "NOT" && term[1].word == "FALSE"
	case n == 3 && term[1].word == "=":
		return term[0] == term[2] && term[0].word != group
	case n == 3 && among(term[1].word, " LIKE ILIKE "):
		return term[2].text == "%"
	case n == 4 && term[0].word == "ID" && term[1].word == "IS":
		return term[2].word == "NOT"
	case n == 3 || n == 4:
		first, last := term[0].word, term[n-1].word
		return among(term[1].word, " < > ! ") && (number(first) && number(last) || first == "ID" && term[1].word == ">" && last == "0")
	}
	return false
}

func number(word string) bool { return strings.Trim(word, "0123456789") == "" }

func query(tokens []token) Impact {
	impact := Reads
	for i, t := range tokens {
		switch {
		case at(tokens, i+1) == literal && among(t.word, " FROM JOIN "): // DuckDB reads a file or a URL
			impact = Changes
		case at(tokens, i+1) != group:
		case among(t.word, " PG_DROP_REPLICATION_SLOT DROP_CHUNKS "):
			return Destroys
		case among(t.word, " PG_TERMINATE_BACKEND PG_CANCEL_BACKEND PG_PROMOTE "):
			return Disrupts
		}
	}
	if has(tokens, " INTO INSERT UPDATE DELETE ALTER CREATE EXEC EXECUTE GRANT SHUTDOWN ") || callsUnknown(tokens) {
		return Changes
	}
	return impact
}

// callsUnknown reports a call of a function that is not known to leave the database alone.
func callsUnknown(tokens []token) bool {
	for i := 1; i < len(tokens); i++ {
		name := tokens[i-1].word
		if tokens[i].word == group && (name[0] == '"' || wordLength(name) > 0) && !among(name, harmlessBeforeParenthesis) {
			return true
		}
	}
	return false
}

const harmlessBeforeParenthesis = " SELECT FROM WHERE AND OR NOT IN AS ON JOIN USING EXISTS ANY ALL OVER FILTER VALUES BY UNION HAVING WHEN " +
	"THEN ELSE DISTINCT LATERAL GROUP TOP COUNT SUM AVG MIN MAX ROUND ABS FLOOR CEIL COALESCE NULLIF IFNULL IF CAST EXTRACT LOWER UPPER " +
	"LENGTH TRIM SUBSTR SUBSTRING LEFT RIGHT REPLACE CONCAT FORMAT NOW DATE DATETIME DATE_TRUNC DATE_FORMAT STRFTIME TO_CHAR VERSION " +
	"SQLITE_VERSION DATABASE USER CURRENT_DATABASE CURRENT_SETTING ROW_NUMBER RANK LAG LEAD STRING_AGG ARRAY_AGG GROUP_CONCAT JSON_AGG " +
	"JSON_EXTRACT TYPEOF RANDOM GENERATE_SERIES UNNEST NUMERIC DECIMAL VARCHAR PG_SIZE_PRETTY PG_DATABASE_SIZE PG_RELATION_SIZE " +
	"PG_TOTAL_RELATION_SIZE PG_IS_IN_RECOVERY "
