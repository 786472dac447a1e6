@extends('trials.frame')
@section('body')@include('trials.waiting')@endsection