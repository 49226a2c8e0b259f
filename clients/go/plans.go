package fraylog

import (
	"cmp"
	"context"
	"crypto/rand"

	pb "fraylog.example/fraylog/fraylogv1"
)

// SetPlan leaves a figure a plan, in place of any before. One with no commands takes that back.
// It retries under one id, so that no part is carried out twice. An empty id picks one.
func (t *Table) SetPlan(ctx context.Context, plan *pb.Plan, id string) (*pb.Plan, error) {
	reply, err := t.Raw.SetPlan(ctx, &pb.SetPlanRequest{TableId: t.ID, Plan: plan, PlanId: cmp.Or(id, rand.Text())})
	return reply.GetPlan(), err
}

// Plans gives what is left of this seat's plans. They change only by SetPlan, or with a record.
func (t *Table) Plans(ctx context.Context) ([]*pb.Plan, error) {
	reply, err := t.Raw.GetPlans(ctx, &pb.GetPlansRequest{TableId: t.ID})
	return reply.GetPlans(), err
}

// PlanOffers gives ready-made plans for a figure, and parts for others. A target keeps to one enemy.
func (t *Table) PlanOffers(ctx context.Context, figure, target string) (*pb.GetPlanOffersResponse, error) {
	return t.Raw.GetPlanOffers(ctx, &pb.GetPlanOffersRequest{TableId: t.ID, Figure: figure, Target: target})
}
