package pgserver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const (
	dataDir    = "data"
	newDataDir = "data.new"

	// socketPrefix ignores TMPDIR: a socket's path may have only about 100 bytes.
	socketPrefix = "/tmp/bursar-pg-"
)

// cluster is a PostgreSQL data directory and the way to run programs on it.
type cluster struct {
	dir       string
	socketDir string
	runAs     *syscall.Credential // nil unless we are root, whom PostgreSQL refuses
}

func locate(dir string) (*cluster, error) {
	c := &cluster{dir: dir}
	uid := uint32(os.Geteuid())
	if uid == 0 {
		var err error
		if c.runAs, err = unprivileged(c.path(dataDir), dir); err != nil {
			return nil, err
		}
		uid = c.runAs.Uid
	}
	// The inode names the directory however its path is spelled, and differs in a copy.
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil {
		return nil, err
	}
	c.socketDir = fmt.Sprintf("%s%d-%x-%x", socketPrefix, uid, stat.Dev, stat.Ino)
	return c, nil
}

// unprivileged picks whom root runs PostgreSQL as: the first owner of paths who is not root, or a system user.
func unprivileged(paths ...string) (*syscall.Credential, error) {
	for _, path := range paths {
		var stat syscall.Stat_t
		if syscall.Stat(path, &stat) == nil && stat.Uid != 0 {
			return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
		}
	}
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		// nobody is -2 on macOS, which wraps to the number that the kernel uses.
		uid, uidErr := strconv.ParseInt(account.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(account.Gid, 10, 64)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL does not run as root, and there is no user postgres or nobody to run it as")
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

// pathForChild is path as PostgreSQL must spell it. Its user may be unable to enter our parent directories, so
// on Linux it goes through the directory that it inherits as descriptor 3.
func (c *cluster) pathForChild(name string) string {
	if c.runAs != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return c.path(name)
}

// command prepares a PostgreSQL program in a session of its own, so that Ctrl-C in one command's terminal does
// not stop the server under another.
func (c *cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: c.runAs}
	// Neither our secrets nor the user's PG* variables are its business.
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd
}

// handOver gives a tree to the user who runs PostgreSQL.
func (c *cluster) handOver(root string) error {
	if c.runAs == nil {
		return nil
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(root, &stat); err != nil || stat.Uid == c.runAs.Uid {
		return err
	}
	// The top goes last: it marks the work as done, and keeps the new owner out until then.
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		return os.Lchown(path, int(c.runAs.Uid), int(c.runAs.Gid))
	})
	if err != nil {
		return err
	}
	return os.Lchown(root, int(c.runAs.Uid), int(c.runAs.Gid))
}

// makePrivateDir makes path anew, for PostgreSQL's user alone.
func (c *cluster) makePrivateDir(path string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	return c.handOver(path)
}

// prepare makes the data directory ready to start, and returns the directory of the programs that can read it.
func (c *cluster) prepare(ctx context.Context, dir *os.File, options Options) (string, error) {
	if c.runAs != nil {
		if err := dir.Chmod(0o711); err != nil {
			return "", err
		}
	}
	if !Exists(c.dir) {
		bin, err := c.findPrograms(ctx, anyVersion)
		if err != nil {
			return "", err
		}
		return bin, c.create(ctx, dir, bin, options)
	}
	text, err := os.ReadFile(filepath.Join(c.path(dataDir), "PG_VERSION"))
	if err != nil {
		return "", fmt.Errorf("the database is damaged or belongs to another user, and was left as it is: %w", err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return "", fmt.Errorf("PG_VERSION holds %q, which is no version; the database was left as it is", text)
	}
	// A copy from a backup has the owner and mode of whoever copied it.
	if err := errors.Join(os.Chmod(c.path(dataDir), 0o700), c.handOver(c.path(dataDir))); err != nil {
		return "", err
	}
	return c.findPrograms(ctx, version)
}

// create builds the data directory under another name, so that a half-made one is never taken for a database.
func (c *cluster) create(ctx context.Context, dir *os.File, bin string, options Options) error {
	if err := c.makePrivateDir(c.path(newDataDir)); err != nil {
		return err
	}
	cmd := c.command(ctx, filepath.Join(bin, "initdb"), "--pgdata", c.pathForChild(newDataDir), "--username", role,
		"--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C", "--data-checksums")
	if options.Disposable {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	// If we are killed, initdb's hold on the server lock makes the next command wait for it to end.
	alive, err := awaitLock(ctx, c.path(serverLock), exclusive)
	if err != nil {
		return err
	}
	defer alive.Close()
	cmd.ExtraFiles = []*os.File{dir, alive}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	if err := os.Rename(c.path(newDataDir), c.path(dataDir)); err != nil {
		return err
	}
	return dir.Sync()
}
