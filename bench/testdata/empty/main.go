// The empty Go program that the hook is measured against.
package main

func main() {}
