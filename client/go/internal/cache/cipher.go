package cache

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"strings"
)

// newCipher returns AES-256-GCM. Access keys are random, so one HMAC makes a cipher's key of them.
func newCipher(accessKey string) (cipher.AEAD, error) {
	mac := hmac.New(sha256.New, []byte(accessKey))
	mac.Write([]byte("serin-cache 2"))
	block, err := aes.NewCipher(mac.Sum(nil))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (f *Folder) encrypt(namespace string, text []byte) ([]byte, error) {
	if f.AccessKey == "" {
		return nil, errors.New("it has secrets, and no access key to encrypt them under")
	}
	aead, err := newCipher(f.AccessKey)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, text, []byte(strings.ToLower(namespace))), nil
}

func (f *Folder) decrypt(namespace string, sealed []byte) (text []byte, underPreviousKey bool, err error) {
	if f.AccessKey == "" && f.PreviousAccessKey == "" {
		return nil, false, errors.New(
			"it is encrypted under an access key, and this client has none; set SERIN_ACCESS_KEY")
	}
	for i, key := range []string{f.AccessKey, f.PreviousAccessKey} {
		if key == "" {
			continue
		}
		aead, err := newCipher(key)
		if err != nil {
			return nil, false, err
		}
		if text, err := aead.Open(nil, nil, sealed, []byte(strings.ToLower(namespace))); err == nil {
			return text, i == 1, nil
		}
	}
	return nil, false, errors.New("it is encrypted under another access key; to start from it after a " +
		"rotation, set SERIN_PREVIOUS_ACCESS_KEY to the key that this client last ran with")
}
