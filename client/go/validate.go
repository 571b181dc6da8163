package serin

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
)

const maxReasonBytes = 4096

// TryAgain wraps the error of a validator that trouble on this machine, such as a full disk, keeps
// from judging. That is no rejection: the release is offered again every 2 s. If err is nil, so is
// the result.
func TryAgain(err error) error {
	if err == nil {
		return nil
	}
	return troubleError{err}
}

type troubleError struct{ error }

func (e troubleError) Unwrap() error { return e.error }

// A failure says why a view is not in use.
type failure struct {
	reason    string
	isTrouble bool
}

func newFailure(err error) *failure {
	reason := shorten(err.Error(), maxReasonBytes)
	if reason == "" {
		reason = "the validator gave no reason"
	}
	_, isTrouble := errors.AsType[troubleError](err)
	return &failure{reason, isTrouble}
}

// shorten also mends text that is not UTF-8, which protobuf would refuse to send.
func shorten(text string, maxBytes int) string {
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "..."
	}
	return text
}

// validate returns why the application does not take candidate, or nil. It sets candidate.bound.
func validate(s *settings, candidate *state) (result *failure) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("the validator panicked", "panic", cause, "stack", string(debug.Stack()))
			result = newFailure(fmt.Errorf("the validator panicked: %v", cause))
		}
	}()
	var err error
	if s.bind != nil {
		candidate.bound, err = s.bind(candidate.snapshot())
	}
	if err == nil && s.Validator != nil {
		err = s.Validator(candidate.snapshot())
	}
	if err != nil {
		return newFailure(err)
	}
	return nil
}
