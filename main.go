// Bursar is the back office that holds prisoners' money.
package main

import (
	"os"

	"bursar/web"
)

func main() { os.Exit(web.Main()) }
