package serin

import (
	"google.golang.org/protobuf/proto"

	pb "serin.invalid/serin/internal/configpb"
)

// publishAndReport publishes and saves what is in use, and returns the reports that are due.
func (v *views) publishAndReport(first bool) (reports []*pb.WatchRequest) {
	for i := range v.namespaces {
		v.noteOutcome(i, first)
		n, report := &v.namespaces[i], v.reportOn(i)
		if report != nil && (first || !proto.Equal(report, n.reported)) {
			reports = append(reports, report)
		}
		n.reported = report
	}
	v.publishAccepted()
	// Only now, so that a slow disk does not hold up the application.
	v.saveAll()
	return reports
}

func (v *views) noteOutcome(i int, first bool) {
	n, status := &v.namespaces[i], &v.layers[i].status
	published := n.received != nil
	inUse := published && n.received.id == status.ViewID
	if inUse {
		status.Source = SourceRemote
	}
	if published {
		// Marking a key as secret covers its earlier values too, so a rejected view's flag also holds for
		// the last good one.
		status.HasSecrets = n.received.hasSecrets || !inUse && status.HasSecrets
	}
	if inUse || !published {
		status.Rejection, n.rejectedID, n.candidates = "", "", nil
	}
	if inUse || !published || n.rejectedID == n.received.id {
		status.Trouble, n.troubledID = "", ""
	}
	deleted := !published && status.Source != SourceNone
	if deleted && !status.Deleted {
		v.log.Warn("the namespace is no longer published; keeping its last values", "namespace", status.Name)
	} else if first && !published && !deleted {
		v.log.Warn("nothing is published", "namespace", status.Name, "app", v.App)
	}
	status.Deleted = deleted
}

// reportOn returns what became of the received view, or nil if there is none.
func (v *views) reportOn(i int) *pb.WatchRequest {
	received, status := v.namespaces[i].received, v.layers[i].status
	if received == nil {
		return nil
	}
	if status.Trouble != "" {
		trouble := &pb.Trouble{Namespace: status.Name, ViewId: received.id, Reason: status.Trouble}
		return &pb.WatchRequest{Request: &pb.WatchRequest_Trouble{Trouble: trouble}}
	}
	report := &pb.Report{Namespace: status.Name, ViewId: received.id, Outcome: pb.Report_OUTCOME_APPLIED}
	if received.id != status.ViewID {
		report.Outcome = pb.Report_OUTCOME_REJECTED
		report.Reason, report.RunningReleases = status.Rejection, status.Releases
	}
	return &pb.WatchRequest{Request: &pb.WatchRequest_Report{Report: report}}
}
