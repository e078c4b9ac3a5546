package text_test

import (
	"testing"

	"rein/rules/text"
)

func standard(source string) text.Impact {
	impact, _ := text.SQL(source, text.Standard)
	return impact
}

func mysql(source string) text.Impact {
	impact, _ := text.SQL(source, text.MySQL)
	return impact
}

func check(t *testing.T, read func(string) text.Impact, cases map[text.Impact][]string) {
	t.Helper()
	for want, sources := range cases {
		for _, source := range sources {
			if got := read(source); got != want {
				t.Errorf("%q: got %v, want %v", source, got, want)
			}
		}
	}
}

func TestSQL(t *testing.T) {
	check(t, standard, map[text.Impact][]string{
		text.Empty: {"", " ; -- drop table a"},
		text.Reads: {
			"select 'it''s; drop table a' /* ; drop table a */", "select $x$; drop table a$x$", `select "drop" from a`, `\dt+`, ".tables",
			"explain delete from a", "with b as (select count(*) from a) select * from b", `select E'\'; drop table a'`,
		},
		text.Changes: {
			"delete from a where id = 1", "update a set b = 1 where 1=1 and c = 2", "select wipe()", `\i a.sql`, "select 1 into b", "from 'a.csv'",
			"alter table a alter b drop not null", "insert into a values (1) on conflict (id) do update set b = 1",
			"create table a (b int references c on delete cascade)",
		},
		text.Disrupts: {"grant truncate on a to b", "select pg_terminate_backend(1)", "alter system set fsync = off"},
		text.Destroys: {
			"\uFEFFDrOp/**/table a;\r\n", "select 1; truncate a", "delete from a -- where id = 1", "delete from a where (1 = 1)",
			"delete from a where id = 1 or true", "update a set b = (select 1 from c where d = 2)", "explain (analyze) delete from a",
			"with b as (delete from a returning *) select 1", "do $$ begin execute 'drop table a'; end $$", "alter table a drop b",
			`select '\'; drop table a`, "\\c app\ndrop schema a", `select 'drop table ' || b from a \gexec`, "use a\ngo\ndelete b",
		},
	})
	check(t, mysql, map[text.Impact][]string{
		text.Reads:    {`select '\'; drop table a' # ; drop table a`, `show create table a\G`},
		text.Destroys: {"/*!50000 drop table a */", "select 1--1; drop table a"},
	})
}

func TestSQLShell(t *testing.T) {
	for _, source := range []string{`\! date`, ".shell  date", "system date"} {
		if _, shell := text.SQL(source, text.MySQL); len(shell) != 1 || shell[0] != " date" {
			t.Errorf("%q runs %q", source, shell)
		}
	}
}

func TestMongo(t *testing.T) {
	check(t, text.Mongo, map[text.Impact][]string{
		text.Reads:    {"show dbs", `db.a.find({b: "db.a.drop()"}) // db.dropDatabase()`, "db.runCommand({ping: 1})"},
		text.Changes:  {"db.a.deleteMany({b: 1})", `db.a.aggregate([{$out: "b"}])`, `load("a.js")`},
		text.Disrupts: {"db.shutdownServer()"},
		text.Destroys: {"db.a.deleteMany( { } )", `db.a["drop"]()`, "db.runCommand({dropDatabase: 1})"},
	})
}

func TestRedis(t *testing.T) {
	check(t, text.Redis, map[text.Impact][]string{
		text.Reads:    {"get flushall", "config get dir"},
		text.Changes:  {"set a flushall", "del a"},
		text.Disrupts: {"config set dir /tmp"},
		text.Destroys: {"select 1\r\nFlushDB\r\n", `eval "redis.call('flushall')" 0`},
	})
}

func FuzzStatements(f *testing.F) {
	for _, seed := range []string{"with a as (delete from b where (1=1)) select $$", `\! x`, "db.a['b'](", "explain ()) ("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		text.Mongo(source)
		text.Redis(source)
		if standard("drop table a;"+source) != text.Destroys || mysql("drop table a;"+source) != text.Destroys {
			t.Errorf("%q hides the statement before it", source)
		}
	})
}
