package text

import "strings"

// Redis reads commands for a Redis server, one on each line.
func Redis(source string) Impact {
	impact := Empty
	for _, line := range strings.Split(strings.NewReplacer(`"`, " ", "'", " ").Replace(source), "\n") {
		impact = max(impact, redisCommand(words(line)))
	}
	return impact
}

func redisCommand(command []token) Impact {
	name, both := at(command, 0), at(command, 0)+"-"+at(command, 1)
	switch {
	case name == "":
		return Empty
	case among(name, " FLUSHALL FLUSHDB "), among(both, " CLUSTER-RESET CLUSTER-FLUSHSLOTS FUNCTION-FLUSH "),
		name == "EVAL" && (has(command, " FLUSHALL FLUSHDB ") || has(command, " KEYS SCAN ") && has(command, " DEL UNLINK ")):
		return Destroys
	case among(name, " SHUTDOWN DEBUG REPLICAOF SLAVEOF FAILOVER SWAPDB MIGRATE "),
		among(both, " CONFIG-SET CONFIG-REWRITE CONFIG-RESETSTAT ACL-SETUSER ACL-DELUSER ACL-LOAD CLIENT-KILL CLIENT-PAUSE SCRIPT-FLUSH "+
			"MODULE-LOAD MODULE-UNLOAD CLUSTER-FAILOVER CLUSTER-FORGET SENTINEL-FAILOVER SENTINEL-REMOVE "):
		return Disrupts
	case among(name, " PING ECHO INFO DBSIZE TIME ROLE LASTSAVE MONITOR SELECT KEYS SCAN EXISTS TYPE TTL PTTL GET MGET STRLEN GETRANGE "+
		"HGET HMGET HGETALL HKEYS HVALS HLEN HEXISTS HSCAN LRANGE LLEN LINDEX SMEMBERS SISMEMBER SCARD SSCAN ZRANGE ZREVRANGE "+
		"ZRANGEBYSCORE ZSCORE ZRANK ZCARD ZCOUNT ZSCAN XRANGE XREVRANGE XLEN XINFO XPENDING OBJECT COMMAND PUBSUB SUBSCRIBE JSON.GET "),
		among(both, " CONFIG-GET CLIENT-LIST CLUSTER-INFO CLUSTER-NODES SLOWLOG-GET SLOWLOG-LEN MEMORY-USAGE MEMORY-STATS ACL-WHOAMI "):
		return Reads
	}
	return Changes
}
