//go:build unix

package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, folder Folder, namespace, want string) {
	t.Helper()
	record, err := folder.Load(namespace)
	if record != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, %v; want %q", record, err, want)
	}
}

func TestAPlainFileIsPrivateAndChecked(t *testing.T) {
	folder := Folder{Dir: filepath.Join(t.TempDir(), "shop")}
	must(t, folder.Save("App", Record{ViewID: "v", Revision: 3, Values: map[string]string{"a": "<é>"}}))
	path := filepath.Join(folder.Dir, "app.cache")
	file, err := os.ReadFile(path)
	must(t, err)
	const body = "{\n \"hasSecrets\": false,\n \"releases\": [],\n \"revision\": 3,\n \"values\": {\n" +
		"  \"a\": \"<é>\"\n },\n \"viewId\": \"v\"\n}\n"
	if string(file) != "serin-cache 1 "+Fingerprint([]byte(body))+"\n"+body {
		t.Errorf("got %s", file)
	}
	for path, want := range map[string]os.FileMode{path: 0o600, folder.Dir: 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}

	must(t, os.Chmod(path, 0o602))
	wantRefusal(t, folder, "app", "only this user")
	must(t, os.Chmod(path, 0o600))
	must(t, os.WriteFile(path, bytes.Replace(file, []byte("é"), []byte("e"), 1), 0o600))
	wantRefusal(t, folder, "app", "damaged")
	must(t, os.WriteFile(path, []byte("serin-cache 3 0\n"), 0o600))
	wantRefusal(t, folder, "app", "version")
}

func TestSecretsOpenOnlyWithTheirKeyAndName(t *testing.T) {
	dir := t.TempDir()
	folder := Folder{Dir: dir, AccessKey: "old"}
	abandoned := folder.Path("app") + ".12" + unfinishedSuffix
	must(t, os.WriteFile(abandoned, []byte("hunter2"), 0o600))
	must(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-time.Hour)))
	record := Record{ViewID: "v", HasSecrets: true, Releases: []string{"r"}}
	record.Values = map[string]string{"a": "hunter2"}
	must(t, folder.Save("app", record))
	entries, _ := os.ReadDir(dir)
	file, _ := os.ReadFile(folder.Path("app"))
	if len(entries) != 1 || bytes.Contains(file, []byte("hunter2")) {
		t.Errorf("a secret is in plain text among %v", entries)
	}

	record.Encrypted, record.UnderPreviousKey = true, true
	got, err := (&Folder{Dir: dir, AccessKey: "new", PreviousAccessKey: "old"}).Load("APP")
	if !reflect.DeepEqual(got, &record) {
		t.Errorf("got %v, %v", got, err)
	}
	wantRefusal(t, Folder{Dir: dir, AccessKey: "new"}, "app", "another access key")
	wantRefusal(t, Folder{Dir: dir}, "app", "has none")
	must(t, os.Rename(folder.Path("app"), folder.Path("other")))
	wantRefusal(t, folder, "other", "another access key")
	if (&Folder{Dir: dir}).Save("app", record) == nil {
		t.Error("secrets were saved without a key")
	}
}
